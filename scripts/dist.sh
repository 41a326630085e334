#!/usr/bin/env bash
# Builds an archive for each system into dist/.
set -euo pipefail

version=$(git describe --tags --always --dirty)
mkdir -p dist
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}; do
  name=graphrun-$version-${platform/\//-}
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build -trimpath -ldflags "-s -w -X main.release=$version" -o "dist/$name/" ./cmd/graphrun
  cp -R LICENSE README.md CHANGELOG.md CONTRIBUTING.md api deploy docs examples "dist/$name"
  if [ "${platform%/*}" = windows ]; then
    (cd dist && python3 -m zipfile -c "$name.zip" "$name")
  else
    tar -czf "dist/$name.tar.gz" -C dist "$name"
  fi
  rm -r "dist/$name"
done
