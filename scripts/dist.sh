#!/usr/bin/env bash
# Builds an archive for each system into dist/.
set -euo pipefail

version=$(git describe --tags --always --dirty)
mkdir -p dist
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}; do
  name=graphrun-$version-${platform/\//-}
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build -trimpath -ldflags "-s -w -X main.release=$version" -o "dist/$name/" ./cmd/graphrun
  cp -R LICENSE README.md CHANGELOG.md CONTRIBUTING.md api deploy docs "dist/$name"
  # The examples come with the library's source, so that they build in the archive. Of the tests, only their own come along.
  git ls-files -z go.mod go.sum 'examples/*/*' | xargs -0 tar -cf - | tar -xf - -C "dist/$name"
  git ls-files -z agent executor graph internal nodes planner ':!*_test.go' ':!*/testdata/*' ':!internal/testkit' ':!*.ts' |
    xargs -0 tar -cf - | tar -xf - -C "dist/$name"
  if [ "${platform%/*}" = windows ]; then
    (cd dist && python3 -m zipfile -c "$name.zip" "$name")
  else
    tar -czf "dist/$name.tar.gz" -C dist "$name"
  fi
  rm -r "dist/$name"
done
