#!/usr/bin/env bash
# Readies what the tests need beyond a browser: a C compiler for the race detector,
# PostgreSQL, Xvfb, and in .cache the TypeScript MCP SDK and Python's manual.
set -euo pipefail
. scripts/lib.sh

has cc || need "xcode-select --install" gcc libc6-dev
has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || need "brew install postgresql" postgresql
[ "$(uname)" != Linux ] || has Xvfb || need "your package manager's install of Xvfb" xvfb
[ -d .cache/sdk/node_modules/@modelcontextprotocol ] || npm install --silent --ignore-scripts --prefix .cache/sdk @modelcontextprotocol/sdk@1

sites=.cache/sites
[ -d $sites/usr/share/doc ] && exit
if ! has apt-get; then
  echo "Python's manual comes from Debian's packages, so its tests are skipped here." >&2
  exit
fi
apt-cache show libjs-jquery >/dev/null 2>&1 || as_root apt-get update -qq
manual=$(apt-cache pkgnames python3. | grep -E '^python3\.[0-9]+-doc$' | sort -V | head -1)
mkdir -p $sites/debs
(cd $sites/debs && apt-get download -qq "$manual" libjs-jquery libjs-underscore 2>/dev/null)
for deb in $sites/debs/*.deb; do dpkg -x "$deb" $sites; done
rm -r $sites/debs
