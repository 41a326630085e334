#!/usr/bin/env bash
# Installs Temporal's command line, with its development server, into .cache.
set -euo pipefail
. scripts/lib.sh

[ -x .cache/temporal/bin/temporal ] && exit
if has temporal; then
  mkdir -p .cache/temporal/bin && ln -sf "$(command -v temporal)" .cache/temporal/bin/temporal
elif has micromamba; then
  micromamba create -qy -p "$PWD/.cache/temporal" -c conda-forge temporalio-cli
else
  echo "Temporal's command line is needed: run \`brew install temporal\`, or install micromamba and try again." >&2
  exit 1
fi
