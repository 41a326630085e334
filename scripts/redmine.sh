#!/usr/bin/env bash
# Installs Debian's Redmine for the tests on real apps, and for the evaluation.
# Debian's own instance belongs to www-data, so the evaluation has a copy in .cache/redmine, with a database of its own.
set -euo pipefail
. scripts/lib.sh

[ ! -f .cache/redmine/installed ] || exit 0
if [ ! -d /usr/share/redmine ] || ! ruby -e 'require "webrick"; require "sqlite3"' 2>/dev/null; then
  need "an install of Debian's Redmine" redmine-sqlite redmine ruby-webrick
fi

rm -rf .cache/redmine
mkdir -p .cache/redmine/instances/default/{config,files,log,public,tmp}
cd .cache/redmine
# Links that lead out of Redmine's folder are followed. Those that lead to Debian's instance are left out.
tar -C /usr/share/redmine -ch --ignore-failed-read --warning=none --exclude=./instances --exclude=./config/database.yml . | tar -x
sed -i "s|/usr/share/redmine|$(pwd -P)|" Gemfile
echo 'gem "webrick"' >Gemfile.local
echo 'production: { adapter: sqlite3, database: empty.sqlite3 }' >instances/default/config/database.yml
ruby -r securerandom -e 'puts SecureRandom.hex(32)' >instances/default/config/secret_key.txt
export RAILS_ENV=production REDMINE_INSTANCE=default
ruby bin/rake db:migrate >/dev/null
ruby bin/rails runner 'Redmine::DefaultData::Loader.load("en")'
touch installed
