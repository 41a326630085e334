#!/usr/bin/env bash
# Lints and type-checks all code, installing the tools into .cache first.
set -euo pipefail
. scripts/lib.sh

golangci=$PWD/.cache/bin/golangci-lint
[ -x "$golangci" ] || GOBIN=${golangci%/*} go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
for module in . bench; do
  (cd $module && go vet ./... && "$golangci" run ./...)
done
GOOS=windows go vet ./cmd/...
GOOS=darwin go vet ./cmd/...

venv .cache/lint ruff mypy
.cache/lint/bin/ruff check --no-cache bench
.cache/lint/bin/mypy --strict --ignore-missing-imports --allow-subclassing-any --cache-dir .cache/mypy bench
