#!/bin/sh
# Installs an agent that is too large to be a dependency, where local computers find it. Does nothing if it is there.
set -eu
cd "$(dirname "$0")/.."
exec >&2

# Factory speaks the protocols of exactly these versions. Keep them the same in src/agents and sandbox-templates.
claude_version=2.1.361
pi_version=1.12.0

# Each puts its program in the folder $1.
fetch_claude() {
  package=@anthropic-ai/claude-code-linux-$(node -p process.arch)
  archive=$1/$(npm pack --loglevel=error --pack-destination "$1" "$package@$claude_version")
  tar -xzf "$archive" -C "$1" --strip-components 1
  rm "$archive"
}

fetch_pi() {
  npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel=error \
    "@earendil-works/pi-coding-agent@$pi_version"
  ln -s node_modules/.bin/pi "$1/pi"
}

install_agent() {
  folder=$PWD/node_modules/.cache/$1-$2
  if [ -x "$folder/$1" ]; then return; fi

  echo "agents: installing $1 $2"
  mkdir -p node_modules/.cache
  partial=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$partial"' EXIT
  "fetch_$1" "$partial"
  chmod 755 "$partial" "$partial/$1"
  mv -T "$partial" "$folder"
}

[ $# -gt 0 ] || set -- ""
for agent; do
  case $agent in
    claude) install_agent claude $claude_version ;;
    pi) install_agent pi $pi_version ;;
    *) echo "usage: scripts/agents.sh claude|pi"; exit 2 ;;
  esac
done
