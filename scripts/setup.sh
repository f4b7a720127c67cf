#!/bin/sh
# Makes a fresh clone ready to run: npm packages, system programs, the build. Does only what is missing.
# With --tests, it also gets what only the tests need.
set -eu
cd "$(dirname "$0")/.."
# Stdout belongs to the command that follows.
exec >&2

say() { echo "setup: $*"; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else have sudo && sudo "$@"; fi
}

apt_install() {
  # One broken source must not stop packages that come from another.
  [ -n "${apt_updated:-}" ] || as_root apt-get update -qq || true
  apt_updated=yes
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

check_node() {
  version=$(node --version) || version=v0
  major=${version%%.*}
  [ "${major#v}" -ge 26 ] || fail "Factory needs Node 26 or later. Install it, then run this again."
}

install_packages() {
  stamp=node_modules/.installed-lock
  if cmp -s package-lock.json "$stamp" && [ -e node_modules/.bin/tsc ]; then return; fi

  say "installing npm packages"
  npm install --no-save --include=dev --include=optional --ignore-scripts --no-audit --no-fund --loglevel=error
  cp package-lock.json "$stamp"
}

# Takes the name of Redis's package, the only one that differs between systems.
missing_packages() {
  have redis-server || [ -n "${REDIS_URL:-}" ] || printf ' %s' "$1"
  have bwrap || printf ' bubblewrap'
  have git || printf ' git'
  { have flock && have prlimit && have setpriv; } || printf ' util-linux'
}

install_programs() {
  missing=$(missing_packages redis-server)
  if [ -z "$missing" ]; then return; fi
  [ "$(uname)" = Linux ] || fail "Factory's computers need Linux. Run it in a Linux virtual machine."

  if have apt-get; then
    say "installing$missing"
    apt_install $missing || fail "could not install them. As root, run: apt-get install$missing"
  elif have dnf; then
    missing=$(missing_packages redis)
    say "installing$missing"
    as_root dnf install -y -q $missing || fail "could not install them. As root, run: dnf install$missing"
  else
    fail "install these with your system's package manager, then run this again:$missing"
  fi
}

# Agents read GitHub with it. Factory runs without it and not every system packages it, so it is tried once.
install_gh() {
  stamp=node_modules/.no-gh
  if have gh || [ -e "$stamp" ] || ! { have apt-get || have dnf; }; then return; fi

  say "installing gh"
  if have apt-get; then apt_install gh && return; else as_root dnf install -y -q gh && return; fi
  say "could not install gh. Agents cannot read GitHub until you do: https://cli.github.com"
  touch "$stamp"
}

install_postgres() {
  if ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || [ -x /usr/bin/initdb ]; then return; fi

  say "installing PostgreSQL, for the tests"
  if have apt-get; then
    apt_install postgresql && return
  elif have dnf; then
    as_root dnf install -y -q postgresql-server && return
  fi
  fail "the tests need PostgreSQL's server. Install it with your system's package manager, then run this again."
}

# A local computer sees only the system's folders, so a copy elsewhere on the PATH does not count.
install_cloud_programs() {
  missing=$(
    PATH=/usr/local/bin:/usr/bin
    have aws || printf ' awscli'
    have kubectl || printf ' kubernetes-client'
    have openssl || printf ' openssl'
  )
  if [ -z "$missing" ]; then return; fi

  say "installing$missing, for the tests"
  if have apt-get; then
    apt_install $missing && return
  elif have dnf; then
    as_root dnf install -y -q $missing && return
  fi
  fail "the tests need aws, kubectl and openssl in /usr/bin or /usr/local/bin. Install them, then run this again."
}

# A test serves it from a registry on loopback.
fetch_pnpm() {
  version=10.34.11
  if [ -e "node_modules/.cache/pnpm-$version.tgz" ]; then return; fi

  say "fetching pnpm, for the tests"
  mkdir -p node_modules/.cache
  npm pack --loglevel=error --pack-destination node_modules/.cache "pnpm@$version"
}

# Each gets what one area's tests need, and does nothing if that is there.
run_test_setups() {
  for script in scripts/for-tests/*.sh; do
    [ ! -e "$script" ] || . "./$script"
  done
}

build() {
  stamp=dist/.built
  sources="cli jobs src playground scripts/build.ts tsconfig.json package-lock.json"
  if [ -e "$stamp" ] && [ -z "$(find $sources -newer "$stamp" 2>/dev/null)" ]; then return; fi

  say "building"
  mkdir -p dist
  # Dated before the build, so that an edit made during it is built next time.
  touch "$stamp.$$"
  npm run --silent build
  mv "$stamp.$$" "$stamp"
}

check_node
install_packages
install_programs
install_gh
if [ "${1:-}" = --tests ]; then
  install_postgres
  install_cloud_programs
  fetch_pnpm
  run_test_setups
fi
build
