#!/usr/bin/env bash
# Runs npm in the folder of the browser's scripts, after installing their tools if the lock file has changed.
set -euo pipefail
cd executor/scripts

if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --silent --ignore-scripts
  cp package-lock.json node_modules/.installed
fi
npm --silent "$@"
