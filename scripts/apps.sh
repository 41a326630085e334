#!/usr/bin/env bash
# Installs the real apps and component libraries that `make test-apps` uses into .cache.
set -euo pipefail
. scripts/lib.sh

[ -d .cache/widgets/node_modules/vuetify ] || npm install --silent --ignore-scripts --legacy-peer-deps --prefix .cache/widgets \
  react@18.3.1 react-dom@18.3.1 dayjs@1.11.13 antd@5.21.6 @mui/material@5.16.7 ag-grid-community@32.3.2 codemirror@5.65.18 sortablejs@1.15.3 \
  jquery@3.7.1 jquery-maskmoney@3.0.2 jquery-mask-plugin@1.14.16 inputmask@5.0.10 imask@7.6.1 autonumeric@4.10.10 cleave.js@1.6.0 flatpickr@4.6.13 \
  vue@3.5.13 vuetify@3.7.4 element-plus@2.8.8

if [ ! -x .cache/gitea/bin/gitea ]; then
  has micromamba || { echo "Gitea comes from conda-forge: install micromamba (https://mamba.readthedocs.io), then run this again." >&2; exit 1; }
  micromamba create -qy -p "$PWD/.cache/gitea" -c conda-forge gitea=1.25.5
fi
has git || need "xcode-select --install" git
[ -d /usr/share/dokuwiki ] || need "an install of Debian's DokuWiki" php-cli php-xml dokuwiki
scripts/redmine.sh
scripts/redmine.sh
