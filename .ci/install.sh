#!/usr/bin/env bash
# Installs the last commit as a user would, and runs the README's commands outside the checkout:
# light from a wheel, whole from a git URL, whole with plain pip, and with `uv run` in a clone.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

make_work_folder
cd "$work"
# As Git for Windows leaves it: a symbolic link is a text file, and lines end in CRLF.
git clone -q -c core.symlinks=false -c core.autocrlf=true "$REPOSITORY" source
version=$(<"$REPOSITORY/.python-version")

main_job() {
  rm -f model.tflite
  "$@" tfsent convert --int8
  cmp model.tflite "$work/source/tfsent/bundled/model.tflite"
  "$@" tfsent predict -m model.tflite "非常满意" | grep ^positive
}

echo "From a wheel"
new_environment "$version" "$work/packaged"
uv build --python "$VIRTUAL_ENV/bin/python" --out-dir dist source
# pyproject.toml lists packages and data by name, so a new file can miss the wheel.
diff <(git -C source ls-files tfsent converters ':!tfsent/converters' |
  sed 's|^converters/|tfsent/&|' | sort) \
  <(python -m zipfile -l dist/*.whl | grep -o '^tfsent/[^ ]*' | sort)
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
awk 'NR % 10 == 1' sample.csv >reviews.csv
tfsent train reviews.csv -o run --epochs 1
tfsent convert run --int8 --mediapipe -o reviews.tflite
tfsent evaluate sample.csv -m reviews.tflite

echo "With uv run, in the clone"
(cd source && UV_PROJECT_ENVIRONMENT=$VIRTUAL_ENV main_job uv run --extra train)

echo "With pip, into an empty environment"
new_environment "$version" "$work/plain"
(cd source && pip install -q --disable-pip-version-check ".[train]")
main_job
