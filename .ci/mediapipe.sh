#!/usr/bin/env bash
# Runs model files in MediaPipe, from Python and in Chromium, and through Google's metadata reader.
# Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$REPOSITORY"

# The reader in MediaPipe's wheel cannot be imported. This one's last wheel is for Python 3.11.
apt_install python3.11 libusb-1.0-0
cached tflite-support unpack_wheels --python-version 3.11 \
  tflite-support==0.4.4 flatbuffers numpy==1.26.4

"$PYTHON" -m pytest -q tests/portability/test_mediapipe.py "$@"
