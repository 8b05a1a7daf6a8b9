#!/usr/bin/env bash
# Runs the model files on old runtimes and on ARM64. Arguments go to pytest.
# The runtimes run bare, under Debian's Python 3.11, but for 2.12, whose last wheel is for 3.9.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$REPOSITORY"

# runtime ARCHITECTURE WHEEL
runtime() {
  unpack_wheels --python-version 3.11 --python-platform "$1-manylinux_2_36" "$2" numpy==1.26.4
}

# own_environment PYTHON_VERSION WHEEL
own_environment() {
  new_environment "$1" "$PWD/python"
  unpack_wheels --python-version "$1" "$2" numpy==1.26.4
}

arm64_root() {
  unpack_debs bookworm arm64 "$@"
  # XNNPACK picks its kernels from this file. It describes a Cortex-A76.
  mkdir proc
  printf '%s\n' 'processor : 0' 'Features : fp asimd fphp asimdhp asimdrdm asimddp' \
    'CPU implementer : 0x41' 'CPU architecture: 8' 'CPU part : 0xd0b' >proc/cpuinfo
}

apt_install qemu-user-static python3.11
cached arm64 arm64_root python3.11-minimal libpython3.11-{minimal,stdlib} \
  libc6 libgcc-s1 libstdc++6 zlib1g libexpat1 libffi8 libbz2-1.0 liblzma5 libssl3
cached arm64-litert-1.4 runtime aarch64 ai-edge-litert==1.4.0
cached arm64-tflite-2.14 runtime aarch64 tflite-runtime==2.14.0
cached litert-1.4 runtime x86_64 ai-edge-litert==1.4.0
cached litert-1.2 runtime x86_64 ai-edge-litert==1.2.0
cached tflite-2.12 own_environment 3.9 tflite-runtime==2.12.0

"$PYTHON" -m pytest -q tests/portability/test_runtimes.py "$@"
