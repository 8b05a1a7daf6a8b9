#!/usr/bin/env bash
# Runs the notebooks, install cell included, on Colab's Python and versions. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$REPOSITORY"

make_work_folder
new_environment 3.13 "$work/colab"
# Colab in August 2026. Its requests is one of those that warn beside a newer chardet.
uv pip install 'tensorflow==2.20.*' 'tf-keras==2.20.*' 'numpy==2.1.*' 'pandas==2.2.*' \
  'chardet==5.2.*' 'requests==2.32.*' matplotlib ipykernel nbclient pytest

TFSENT_DISPOSABLE_ENVIRONMENT=1 pytest -q --noconftest tests/test_notebooks.py "$@"
