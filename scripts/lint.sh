#!/usr/bin/env bash
# Lints and type-checks all code, installing the tools into .cache first.
set -euo pipefail
. scripts/lib.sh

bin=$PWD/.cache/bin
# The linter's cache holds the paths of files. Shared with another checkout, it reports that one's findings.
export GOLANGCI_LINT_CACHE=$PWD/.cache/golangci-results
if [ ! -x "$bin/golangci-lint" ]; then
  mkdir -p "$bin"
  # A ready-made build spares minutes.
  if has micromamba && micromamba create -qy -p "$PWD/.cache/golangci" -c conda-forge golangci-lint=2.12.2; then
    ln -s ../golangci/bin/golangci-lint "$bin"
  else
    GOBIN=$bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
  fi
fi
has cc || need "xcode-select --install" gcc libc6-dev
for module in . bench; do
  # With -race, what is compiled here serves the tests too.
  (cd $module && export GOFLAGS=-race && go vet ./... && "$bin/golangci-lint" run ./...)
done

# For the other systems, type-checking from source finds what compiling would, in a tenth of the time.
[ -x "$bin/gopackages" ] || GOBIN=$bin go install golang.org/x/tools/go/packages/gopackages@v0.54.0
for system in windows darwin; do
  if GOOS=$system CGO_ENABLED=0 "$bin/gopackages" -mode=allsyntax ./cmd/graphrun 2>&1 | grep -E '\.go:[0-9]+:[0-9]+: |^gopackages: '; then
    echo "graphrun does not compile for $system" >&2
    exit 1
  fi
done

# ESLint, tsc, and a check that the bundles are current.
scripts/npm.sh run lint

venv .cache/lint ruff mypy
.cache/lint/bin/ruff check --no-cache bench
.cache/lint/bin/mypy --strict --ignore-missing-imports --allow-subclassing-any --cache-dir .cache/mypy bench
