#!/usr/bin/env bash
# Installs Node.js and Chromium where they are missing.
set -euo pipefail
. scripts/lib.sh

chrome_deb=google-chrome-stable_current_amd64.deb
if has dnf; then
  node_hint="sudo dnf install nodejs npm" browser_hint="sudo dnf install chromium"
elif has pacman; then
  node_hint="sudo pacman -S nodejs npm" browser_hint="sudo pacman -S chromium"
elif has apt-get; then
  node_hint="curl -fsSL https://deb.nodesource.com/setup_22.x | sudo -E bash - && sudo apt-get install nodejs"
  browser_hint="curl -fsSLO https://dl.google.com/linux/direct/$chrome_deb && sudo apt-get install ./$chrome_deb"
else
  node_hint="brew install node" browser_hint="brew install --cask google-chrome"
fi

# Debian 12 and Ubuntu 24.04 package Node.js 18, which is too old.
apt_has_new_node() { has apt-cache && apt-cache policy nodejs | grep -qE 'Candidate: [2-9][0-9]\.'; }
node_is_new() { has node && has npm && [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ]; }
if ! node_is_new && apt_has_new_node; then need "$node_hint" nodejs npm; fi
node_is_new || { echo "Node.js 20 or later is needed. Run: $node_hint" >&2; exit 1; }

for browser in "${GRAPHRUN_BROWSER_PATH:-chromium}" chromium-browser google-chrome google-chrome-stable microsoft-edge microsoft-edge-stable; do
  has "$browser" && exit
done
for app in "Google Chrome" Chromium "Microsoft Edge"; do
  [ -d "/Applications/$app.app" ] && exit
done
if grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release; then
  echo "Ubuntu has Chromium only as a snap, so Google Chrome is needed. Run: $browser_hint" >&2
  exit 1
fi
need "$browser_hint" chromium
