#!/usr/bin/env bash
# Runs the model files on ARM64, on the oldest runtimes and in Chromium. Arguments go to pytest.
# $PYTHON must be 3.10 or 3.11, the last that tflite-runtime has wheels for.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$(dirname "$0")/.."

ARM64_WHEELS=(
  --python-version 3.11 --platform manylinux_2_34_aarch64
  --platform manylinux_2_17_aarch64 --platform manylinux2014_aarch64
)

arm64_root() {
  unpack_debs bookworm arm64 "$@"
  # XNNPACK picks its kernels from this file. It describes a Cortex-A76.
  mkdir proc
  printf '%s\n' 'processor : 0' 'Features : fp asimd fphp asimdhp asimdrdm asimddp' \
    'CPU implementer : 0x41' 'CPU architecture: 8' 'CPU part : 0xd0b' >proc/cpuinfo
}

apt_install qemu-user-static chromium
command -v npm >/dev/null || apt_install npm
cached arm64 arm64_root python3.11-minimal libpython3.11-{minimal,stdlib} \
  libc6 libgcc-s1 libstdc++6 zlib1g libexpat1 libffi8 libbz2-1.0 liblzma5 libssl3
cached arm64-litert-1.4 unpack_wheels "${ARM64_WHEELS[@]}" ai-edge-litert==1.4.0 numpy==1.26.4
cached arm64-tflite-2.14 unpack_wheels "${ARM64_WHEELS[@]}" tflite-runtime==2.14.0 numpy==1.26.4
cached litert-1.4 unpack_wheels ai-edge-litert==1.4.0
cached tflite-2.14 unpack_wheels tflite-runtime==2.14.0 numpy==1.26.4
litert_js=$(node -p 'require("./web/package.json").dependencies["@litertjs/core"]')
cached browser npm install --silent --prefix . "@litertjs/core@$litert_js" playwright-core@1

"$PYTHON" -m pytest -q tests/portability/test_{runtimes,browser}.py "$@"
