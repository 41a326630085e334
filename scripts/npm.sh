#!/usr/bin/env bash
# Runs npm in each folder of TypeScript, after installing its tools if the lock file has changed.
set -euo pipefail

for folder in executor/scripts cmd/graphrun/internal/server/console; do
  (
    cd $folder
    if ! cmp -s package-lock.json node_modules/.installed; then
      npm ci --silent --ignore-scripts
      cp package-lock.json node_modules/.installed
    fi
    npm --silent "$@"
  )
done
