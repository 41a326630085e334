#!/usr/bin/env bash
# Unpacks MiniWoB++ and Python's manual into .cache.
set -euo pipefail
. scripts/lib.sh

if [ ! -d .cache/miniwob ]; then
  venv .cache/pip pip
  .cache/pip/bin/pip install -q --no-deps --no-compile --target .cache/miniwob miniwob==1.1.0
fi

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
