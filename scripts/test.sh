#!/usr/bin/env bash
# Runs every test but those that have a target of their own: the server's, the fleet's and those on real apps.
set -euo pipefail

# The browser's packages go one at a time. Each of their tests keeps most of a core busy, so three share two cores.
# The other packages take the time in which those wait.
browser=(./agent ./cmd/graphrun ./examples ./executor)
# The matcher is pure, and its 100,000 cases take ten times as long under the race detector.
pure=./executor/internal/resolve
others=$(go list ./... | grep -vxFf <(go list "${browser[@]}" $pure))
go build -race ./...
{ nice -n 5 go test $pure && nice -n 5 go test -race -p 1 -timeout 20m $others; } &
status=0
go test -race -p 1 -parallel 3 -timeout 20m "${browser[@]}" || status=1
scripts/npm.sh test || status=1
go test -C bench -race ./eval || status=1
wait $! || status=1
exit $status
