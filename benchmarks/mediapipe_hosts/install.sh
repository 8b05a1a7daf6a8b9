#!/usr/bin/env bash
# Installs MediaPipe's wheel and npm package, and prints the folder that holds them.
# The wheel asks for an older flatbuffers than tfsent does, so it gets an environment of its own.
set -euo pipefail
source "$(dirname "$0")/../../.ci/tools.sh"

wheel() {
  uv venv --no-project --python "$PYTHON" .
  uv pip install --python bin/python "$1"
}

{
  apt_install libegl1 libgles2 libgl1 libglib2.0-0
  cached mediapipe wheel mediapipe==1.5.0
  cached tasks-text npm install --prefix . --no-audit --no-fund --loglevel error \
    @mediapipe/tasks-text@1.0.1
} >&2 </dev/null
echo "$TFSENT_TOOLS"
