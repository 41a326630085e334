#!/usr/bin/env bash
# Runs the benchmarks of docs/benchmarks.md. The peers are installed into .cache.
set -euo pipefail
. scripts/lib.sh

peers
python=$PWD/.cache/peers/bin/python

go test -run '^$' -bench Scale ./executor/internal/resolve
scripts/apps.sh
go test -tags apps -run '^$' -bench GiteaSettles -benchtime 15x ./executor
cd bench
go run ./engine -python "$python"
go run ./browser -python "$python"
go run ./replay
go run ./prove
go run ./lists
go run ./jobs
go run ./serve
