#!/usr/bin/env bash
# Installs Node.js and Chromium where they are missing.
set -euo pipefail
. scripts/lib.sh

if has dnf; then
  node_hint="sudo dnf install nodejs npm" browser_hint="sudo dnf install chromium"
elif has pacman; then
  node_hint="sudo pacman -S nodejs npm" browser_hint="sudo pacman -S chromium"
else
  node_hint="brew install node" browser_hint="brew install --cask google-chrome"
fi

node_is_new() { has node && has npm && [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ]; }
if ! node_is_new; then
  need "$node_hint" nodejs npm
  node_is_new || { echo "This system's Node.js is $(node --version), and 20 or later is needed: get it from https://nodejs.org" >&2; exit 1; }
fi

for browser in "${GRAPHRUN_BROWSER_PATH:-chromium}" chromium-browser google-chrome google-chrome-stable microsoft-edge microsoft-edge-stable; do
  has "$browser" && exit
done
for app in "Google Chrome" Chromium "Microsoft Edge"; do
  [ -d "/Applications/$app.app" ] && exit
done
need "$browser_hint" chromium
