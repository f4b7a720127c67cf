/** The script's exit code when the changed files are over `MAX_FILE_BYTES`. */
export const filesTooLarge = 90;

/**
 * Runs in the workspace, and leaves `tree` and `patch` in `$OUT`. It works in a repository of its own, on the
 * computer's read-only objects, so nothing that the agent did to `.git` or to its home can matter.
 */
export const collectScript = `
set -euo pipefail
export GIT_DIR=$OUT/git GIT_WORK_TREE=$PWD HOME=$OUT XDG_CONFIG_HOME=$OUT GIT_CONFIG_NOSYSTEM=1 LC_ALL=C
trap 'rm -rf "$GIT_DIR"' EXIT
mkdir -p "$GIT_DIR/info"
git init --quiet --template=
echo "$OBJECTS" > "$GIT_DIR/objects/info/alternates"
list=$GIT_DIR/list gone=$GIT_DIR/gone nested=$GIT_DIR/nested placeholders=$GIT_DIR/placeholders

unstage() {
  [ -s "$1" ] || return 0
  git update-index --force-remove -z --stdin < "$1"
}

stage_list() {
  [ -s "$list" ] || return 0
  bytes=$(du --summarize --total --bytes --files0-from="$list" | tail -n 1 | cut -f 1)
  [ "$bytes" -le "$MAX_FILE_BYTES" ] || exit ${filesTooLarge}
  git update-index --add --remove --replace -z --stdin < "$list"
}

# A file with the base's very bytes is unchanged, whatever .gitattributes would make of it.
echo '* -text -ident !working-tree-encoding' > "$GIT_DIR/info/attributes"
git read-tree "$BASE"
git update-index -q --ignore-submodules --refresh
git diff-files -z --name-only --diff-filter=D --ignore-submodules=dirty > "$gone"
git diff-files -z --name-only --diff-filter=d --ignore-submodules=all > "$list"

echo '* !diff' > "$GIT_DIR/info/attributes"
unstage "$gone"
stage_list

# Git lists a nested repository as "folder/", and looks inside only once the index has a path there.
while true; do
  git ls-files -z --others --exclude-standard > "$list"
  sed -zn 's|/$|/.factory-placeholder|p' "$list" > "$nested"
  [ -s "$nested" ] || break
  xargs -0 -n 1 git update-index --add --cacheinfo 100644 "$BASE" < "$nested"
  cat "$nested" >> "$placeholders"
done
unstage "$placeholders"
stage_list

tree=$(git write-tree)
printf %s "$tree" > "$OUT/tree"
git diff-tree -p --binary --full-index --no-renames "$BASE" "$tree" > "$OUT/patch"
`;
