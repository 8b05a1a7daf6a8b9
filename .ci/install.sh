#!/usr/bin/env bash
# Installs the last commit outside the checkout: light from a wheel, then whole from a git URL.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
repository=$(cd "$(dirname "$0")/.." && pwd)

cached uv unpack_wheels uv
uv() { "$TFSENT_TOOLS/uv/bin/uv" --quiet "$@"; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export VIRTUAL_ENV=$work/venv PATH=$work/venv/bin:$PATH
uv venv --python "$PYTHON" "$VIRTUAL_ENV"

git clone -q "$repository" source
uv build --python "$PYTHON" --out-dir dist source
uv pip install dist/*.whl
if python -c 'import tensorflow' 2>/dev/null; then
  echo "The light install brought TensorFlow." >&2
  exit 1
fi
cp source/tfsent/bundled/sample.csv .
tfsent predict "非常满意" | grep ^positive
tfsent evaluate sample.csv --report report.html

uv pip install --reinstall-package tfsent "tfsent[train] @ git+file://$work/source"
tfsent convert --int8
cmp model.tflite source/tfsent/bundled/model.tflite
