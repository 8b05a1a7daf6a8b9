#!/usr/bin/env bash
# Runs the demo page, and the package as `npm pack` makes it, in Chromium. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$REPOSITORY"

npm install --prefix web --engine-strict --no-package-lock --no-audit --no-fund --loglevel error
"$PYTHON" -m pytest -q tests/portability/test_web_{package,page}.py "$@"
