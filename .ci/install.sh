#!/usr/bin/env bash
# Installs the last commit as a user would, and runs it outside the checkout: light from a wheel,
# whole from a git URL, and whole with plain pip.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

make_work_folder
cd "$work"
git clone -q "$REPOSITORY" source
version=$(<source/.python-version)

main_job() {
  rm -f model.tflite
  tfsent convert --int8
  cmp model.tflite source/tfsent/bundled/model.tflite
  tfsent predict -m model.tflite "非常满意" | grep ^positive
}

echo "From a wheel"
new_environment "$version" "$work/packaged"
uv build --python "$VIRTUAL_ENV/bin/python" --out-dir dist source
uv pip install dist/*.whl
if python -c 'import tensorflow' 2>/dev/null; then
  echo "The light install brought TensorFlow." >&2
  exit 1
fi
cp source/tfsent/bundled/sample.csv .
tfsent predict "非常满意" | grep ^positive
tfsent evaluate sample.csv --report report.html

echo "From a git URL"
uv pip install --reinstall-package tfsent "tfsent[train] @ git+file://$work/source"
main_job

echo "With pip, into an empty environment"
new_environment "$version" "$work/plain"
(cd source && pip install -q --disable-pip-version-check ".[train]")
main_job
