#!/bin/sh
# Makes pdfjs.zip: the build of pdf.js that runs in Node.js 20, its character maps and their licences.
# To upgrade, change the version here and run `go generate`.
set -eu
out=$PWD/pdfjs.zip
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
tar -xzf "$(npm pack --silent pdfjs-dist@5.6.205)"
cd package
rm -f "$out"
python3 -m zipfile -c "$out" legacy/build/pdf.min.mjs legacy/build/pdf.worker.min.mjs cmaps LICENSE
