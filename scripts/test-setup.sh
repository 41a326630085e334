#!/usr/bin/env bash
# Readies what the tests need beyond a browser: a C compiler for the race detector,
# PostgreSQL, Xvfb, Chromium's headless shell, and in .cache the TypeScript MCP SDK and the real sites.
set -euo pipefail
. scripts/lib.sh

has cc || need "xcode-select --install" gcc libc6-dev
has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || need "brew install postgresql" postgresql
[ "$(uname)" != Linux ] || has Xvfb || need "your package manager's install of Xvfb" xvfb
# The shell only saves time, so the tests do without it where the system has no such package.
if ! has chromium-headless-shell && has apt-cache && apt-cache show chromium-headless-shell >/dev/null 2>&1; then
  need "" chromium-headless-shell || true
fi
[ -d .cache/sdk/node_modules/@modelcontextprotocol ] || npm install --silent --ignore-scripts --prefix .cache/sdk @modelcontextprotocol/sdk@1
scripts/npm.sh --version >/dev/null
scripts/sites.sh
