#!/usr/bin/env bash
# run.sh SCRIPT: main.js, once Chromium and the package's dependencies are there.
set -euo pipefail
source "$(dirname "$0")/../../.ci/tools.sh"
web=$REPOSITORY/web

{
  command -v chromium >/dev/null || apt_install chromium
  [[ $web/node_modules/.package-lock.json -nt $web/package.json ]] ||
    npm install --prefix "$web" --engine-strict --no-package-lock --no-audit --no-fund --loglevel error
} >&2 </dev/null

CHROMIUM=$(command -v chromium) exec node "$web/harness/main.js" "$@"
