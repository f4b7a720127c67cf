#!/bin/sh
# Installs Pi where local computers find it. Does nothing if it is there.
set -eu
cd "$(dirname "$0")/.."
exec >&2

# Factory speaks the protocol of exactly this version. Keep it the same in src/agents/pi and sandbox-templates/pi.
version=1.11.0
folder=node_modules/.cache/pi-$version

# The last Pi for Node 20 obeys a repository's own settings, so an older Node gets a newer one beside it.
has_node() {
  for node in "$1/runtime/bin/node" node; do
    "$node" -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 1000 + b < 22019 ? 1 : 0)' \
      2>/dev/null && return
  done
  return 1
}

if [ -x "$folder/pi" ] && has_node "$folder"; then exit; fi
if ! has_node "$folder" && ! command -v micromamba >/dev/null; then
  echo "pi: Pi needs Node 22.19. Use that or a later one, or install micromamba to fetch it. Then run this again."
  exit 1
fi

echo "pi: installing Pi $version"
mkdir -p node_modules/.cache
partial=$(mktemp -d "$PWD/$folder.XXXXXX")
trap 'rm -rf "$partial"' EXIT
has_node "$partial" || micromamba create --yes --quiet --prefix "$partial/runtime" --channel conda-forge nodejs=24
npm install --prefix "$partial" --ignore-scripts --no-audit --no-fund --loglevel=error \
  "@earendil-works/pi-coding-agent@$version"

# Pi's Node stays off the PATH, so the repository's commands get the same one as with any other agent.
cat > "$partial/pi" <<'LAUNCHER'
#!/bin/sh
node=${0%/*}/runtime/bin/node
[ -x "$node" ] || node=node
exec "$node" "${0%/*}/node_modules/.bin/pi" "$@"
LAUNCHER
chmod 755 "$partial" "$partial/pi"
rm -rf "$folder"
mv -T "$partial" "$folder"
