#!/usr/bin/env bash
# Runs the benchmarks of docs/benchmarks.md. The peers are installed into .cache.
set -euo pipefail
. scripts/lib.sh

venv .cache/peers browser-use==0.13.14 langgraph==1.3.6 langgraph-checkpoint-sqlite==3.1.2
python=$PWD/.cache/peers/bin/python

go test -run '^$' -bench Scale ./executor/internal/resolve
cd bench
go run ./engine -python "$python"
go run ./browser -python "$python"
go run ./replay
