#!/usr/bin/env bash
# Runs every test that needs no browser. One that does need it asks internal/testkit/browsertest, which skips it under -short.
set -euo pipefail

scripts/npm.sh test &

# Every browser is started through Node.js, so with this stand-in a test that has not asked fails, and says why.
mkdir -p .cache/quick
cat >.cache/quick/node <<'END'
#!/bin/sh
echo "make quick has no browser: a test that needs one must call browsertest.Need" >&2
exit 1
END
chmod +x .cache/quick/node

status=0
PATH=$PWD/.cache/quick:$PATH go test -short -tags quick "$@" ./... || status=1
PATH=$PWD/.cache/quick:$PATH go test -C bench -short -tags quick "$@" ./eval || status=1
wait $! || status=1
exit $status
