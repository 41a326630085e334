#!/usr/bin/env bash
# Fetches the sites of the evaluation, and runs it with the given flags.
set -euo pipefail
. scripts/lib.sh

scripts/sites.sh
[[ ! "$*" =~ apps|programs|business|recurring|daily ]] || scripts/apps.sh
python=python3
if [[ "$*" == *browser-use* ]]; then
  peers
  python=$PWD/.cache/peers/bin/python
fi
if [[ "$*" != *-suites* || "$*" == *work* ]] && [ ! -d /usr/share/dokuwiki ]; then
  need 'make eval MODEL=… ARGS="-suites miniwob"' php-cli php-xml dokuwiki
fi
manual=$(compgen -G "$PWD/.cache/sites/usr/share/doc/python3.*/html" | head -1 || true)
(cd bench && go build -o ../bin/eval ./eval)
exec bin/eval -miniwob .cache/miniwob/miniwob/html -manual "$manual" -python "$python" "$@"
