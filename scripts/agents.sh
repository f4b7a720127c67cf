#!/bin/sh
# Installs an agent that is too large to be a dependency, where local computers find it. Does nothing if it is there.
set -eu
cd "$(dirname "$0")/.."
exec >&2

# Factory speaks the protocol of exactly this version. Keep it the same in src/agents/claude and sandbox-templates/claude.
claude_version=2.1.358

install_claude() {
  folder=node_modules/.cache/claude-$claude_version
  if [ -x "$folder/claude" ]; then return; fi

  echo "agents: installing Claude Code $claude_version"
  mkdir -p node_modules/.cache
  partial=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$partial"' EXIT
  package=@anthropic-ai/claude-code-linux-$(node -p process.arch)
  archive=$(npm pack --loglevel=error --pack-destination "$partial" "$package@$claude_version")
  tar -xzf "$partial/$archive" -C "$partial"
  chmod 755 "$partial/package" "$partial/package/claude"
  mv -T "$partial/package" "$folder"
}

[ $# -gt 0 ] || set -- ""
for agent; do
  case $agent in
    claude) install_claude ;;
    *) echo "usage: scripts/agents.sh claude"; exit 2 ;;
  esac
done
