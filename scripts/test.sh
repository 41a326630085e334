#!/usr/bin/env bash
# Runs every test but those that have a target of their own: the server's, the fleet's and those on real apps.
# `test.sh full` runs the same tests with the race detector, with all their seeded cases, and in the whole browser.
set -euo pipefail

race=
if [ "${1:-}" = full ]; then
  race=-race
  export TEST_SIZE=full TEST_BROWSER=full
  # Go's cache of results does not know of a variable that is read before the tests begin.
  export GOFLAGS="${GOFLAGS:-} -count=1"
fi

browser=(./agent ./agent/agenttest ./cmd/graphrun ./examples ./executor)
# The matcher is pure, and its generated cases take ten times as long under the race detector.
pure=./executor/internal/resolve
others=$(go list ./... | grep -vxFf <(go list "${browser[@]}" $pure))
go test $pure &
pids=($!)

# The programs that tests build get this flag too, and so share the tests' build cache.
export GOFLAGS="${GOFLAGS:-} $race"
go build ./...

# What the agent decides does not depend on the browser's build, so its tests always take the headless shell.
test_agent() { TEST_BROWSER= go test -p 1 -parallel 3 -timeout 40m ./agent ./agent/agenttest ./examples; }
test_browser() { go test -p 1 -parallel 3 -timeout 40m ./cmd/graphrun ./executor; }
if [ -n "$race" ]; then
  # Under the race detector three tests fill two cores, and more would starve the pages of their timers.
  { failed=0; test_agent || failed=1; test_browser || failed=1; exit $failed; } &
  pids+=($!)
else
  # A browser test waits for about half of its time, so two lanes of three tests keep two cores busy.
  test_agent &
  pids+=($!)
  test_browser &
  pids+=($!)
fi
# The rest takes the time that is left over.
nice -n 5 go test -p 1 -timeout 30m $others &
pids+=($!)

status=0
scripts/npm.sh test || status=1
go test -C bench ./eval || status=1
for pid in "${pids[@]}"; do wait "$pid" || status=1; done
exit $status
