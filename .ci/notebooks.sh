#!/usr/bin/env bash
# Runs the notebooks, install cell included, on the oldest release of every dependency that
# pyproject.toml allows. Arguments go to pytest. Those releases have no wheels past Python 3.11.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$(dirname "$0")/.."

# pip cannot choose the oldest releases.
cached uv unpack_wheels uv
uv() { "$TFSENT_TOOLS/uv/bin/uv" --quiet "$@"; }
export VIRTUAL_ENV=$TFSENT_TOOLS/notebooks

uv venv --clear --seed --python "$PYTHON" "$VIRTUAL_ENV"
uv pip install --resolution lowest-direct -r pyproject.toml --extra train --extra plot
# Like Colab: TensorFlow and an old chardet are there, and the install cell must bring the rest.
uv pip install ipykernel nbclient pytest 'chardet<6'
uv pip uninstall tf-keras

export PATH=$VIRTUAL_ENV/bin:$PATH TFSENT_DISPOSABLE_ENVIRONMENT=1
pytest -q --noconftest tests/test_notebooks.py "$@"
