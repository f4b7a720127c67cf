/** The script's exit code when the changed files are over `MAX_FILE_BYTES`. */
export const filesTooLarge = 90;

/**
 * Lists the paths that differ from `$BASE`, in `$gone` and `$changed`. It works in a repository of its own, on the
 * computer's read-only objects, so nothing that the agent did to `.git` or to git's settings can matter. A forged
 * `$INDEX` can only leave the agent's own edits out, and the checks run on what is collected.
 */
const survey = `
set -euo pipefail
export GIT_DIR=$OUT/git GIT_WORK_TREE=$PWD HOME=$OUT XDG_CONFIG_HOME=$OUT GIT_CONFIG_NOSYSTEM=1 LC_ALL=C
trap 'rm -rf "$GIT_DIR"' EXIT
mkdir -p "$GIT_DIR/info"
git init --quiet --template=
echo "$OBJECTS" > "$GIT_DIR/objects/info/alternates"
[ ! -f "$SETUP/folders" ] || cp "$SETUP/folders" "$GIT_DIR/info/exclude"
changed=$GIT_DIR/changed gone=$GIT_DIR/gone list=$GIT_DIR/list nested=$GIT_DIR/nested

unstage() {
  [ -s "$1" ] || return 0
  git update-index --force-remove -z --stdin < "$1"
}

# Takes the entries of the second list out of the first.
subtract() {
  comm -z -23 <(sort -z "$1") <(sort -z "$2") > "$list"
  mv "$list" "$1"
}

# Prints the mode, hash and path of each file in a list, and stores none of them.
fingerprints() (
  export GIT_INDEX_FILE=$GIT_DIR/fingerprints
  git update-index --add --info-only -z --stdin < "$1"
  git ls-files -z --stage | sort -z
)

# A file with the base's very bytes is unchanged, whatever .gitattributes would make of it.
echo '* -text -ident !working-tree-encoding' > "$GIT_DIR/info/attributes"
# The checkout's index spares reading the files that nothing has touched. What differs from the base in it is dropped.
{ [ -f "$INDEX" ] && cp --preserve=timestamps "$INDEX" "$GIT_DIR/index" && git read-tree --reset -i "$BASE"; } 2> /dev/null ||
  { rm -f "$GIT_DIR/index"; git read-tree "$BASE"; }
# Large files are compared as pointers, and later staged as content.
git -c filter.lfs.clean="$LFS_CLEAN" update-index -q --ignore-submodules --refresh
git diff-files -z --name-only --diff-filter=D --ignore-submodules=dirty > "$gone"
git -c filter.lfs.clean="$LFS_CLEAN" diff-files -z --name-only --diff-filter=dt --ignore-submodules=all > "$changed"
# Among the changes of type is a file that has taken a submodule's place.
git diff-files -z --name-only --diff-filter=T --ignore-submodules=dirty >> "$changed"

# A file that has become a nested repository is listed as changed.
while IFS= read -rd '' path; do
  if [ -d "$path" ] && [ ! -L "$path" ]; then printf '%s\\0' "$path" >> "$gone"; fi
done < "$changed"
[ ! -s "$gone" ] || subtract "$changed" "$gone"

echo '* !diff' > "$GIT_DIR/info/attributes"
unstage "$gone"

# Git lists a nested repository as "folder/", and looks inside only once the index has a path there.
while true; do
  git ls-files -z --others --exclude-standard > "$list"
  sed -zn 's|/$|/.factory-placeholder|p' "$list" > "$nested"
  [ -s "$nested" ] || break
  xargs -0 -n 1 git update-index --add --cacheinfo 100644 "$BASE" < "$nested"
done
cat "$list" >> "$changed"
`;

/** Lists what differs inside submodules, in `$strays`, and leaves it as a patch in `$OUT`. */
const surveySubmodules = `
strays=$GIT_DIR/strays
printf '%s/\\n' node_modules venv .venv __pycache__ > "$GIT_DIR/ignored"
[ ! -f .gitignore ] || grep -v '^/' .gitignore >> "$GIT_DIR/ignored" || true

compare() (
  export GIT_INDEX_FILE=$GIT_DIR/submodule GIT_WORK_TREE=$PWD/$2
  cd "./$2"
  git read-tree "$1"
  git -c core.excludesFile="$GIT_DIR/ignored" add --all 2> /dev/null || git add --update
  diff=(git diff-index --cached --no-renames --ignore-submodules "$1")
  "\${diff[@]}" -p --binary --src-prefix="a/$2" --dst-prefix="b/$2" >> "$OUT/strays.patch"
  "\${diff[@]}" --raw -z | while IFS= read -rd '' change && IFS= read -rd '' file; do
    printf '%s\\t%s\\0' "$change" "$2$file"
  done
)

visit() {
  git ls-tree -r -d -z "$1" | sed -zn 's/^160000 commit //p' | while IFS= read -rd '' link; do
    pinned=\${link:0:40} folder=$2\${link:41}/
    [ -d "$folder" ] && [ ! -L "\${folder%/}" ] && [ -n "$(ls -A -- "$folder")" ] || continue
    git cat-file -e "$pinned" 2> /dev/null || pinned=$(git mktree < /dev/null)
    compare "$pinned" "$folder"
    visit "$pinned" "$folder"
  done
}
visit "$BASE" "" > "$strays"
`;

/** Before setup: notes the paths of the task's work so far, which stay the agent's whatever setup does to them. */
export const noteWorkScript = `${survey}
mkdir -p "$SETUP"
cat "$gone" "$changed" > "$SETUP/work"
`;

/** After setup: notes what it left. Installed packages are noted by their folder, so that later installs stay out too. */
export const noteLeftoversScript = `${survey}${surveySubmodules}
mkdir -p "$SETUP"
cp "$strays" "$SETUP/strays"
touch "$SETUP/work"
subtract "$gone" "$SETUP/work"
subtract "$changed" "$SETUP/work"
packages='/(node_modules|\\.?venv|__pycache__)/'
sed -z 's|^|/|' "$changed" | sed -zEn "s#($packages).*#\\1#p" | sort -zu | sed -z 's/[][*?\\\\]/\\\\&/g' | tr '\\n\\0' '?\\n' > "$SETUP/folders"
sed -zEi "\\#(^|/)\${packages#/}#d" "$changed"
cp "$gone" "$SETUP/gone"
fingerprints "$changed" > "$SETUP/files"
`;

/** Leaves `tree`, `patch` and any `strays` in `$OUT`. What is still as setup left it is left out. */
export const collectScript = `${survey}${surveySubmodules}
if [ -s "$SETUP/strays" ]; then subtract "$strays" "$SETUP/strays"; fi
if [ -s "$strays" ]; then cut -z -f 2- "$strays" | tr '\\0' '\\n' > "$OUT/strays"; fi
if [ -s "$SETUP/gone" ]; then subtract "$gone" "$SETUP/gone"; fi
if [ -s "$SETUP/files" ]; then
  fingerprints "$changed" | comm -z -23 - "$SETUP/files" | cut -z -f 2- > "$list"
  mv "$list" "$changed"
fi

git read-tree "$BASE"
unstage "$gone"
if [ -s "$changed" ]; then
  bytes=$(du --summarize --total --bytes --files0-from="$changed" | tail -n 1 | cut -f 1)
  [ "$bytes" -le "$MAX_FILE_BYTES" ] || exit ${filesTooLarge}
  # A private registry's address on the gateway means nothing outside this computer.
  if [ -s "$ADDRESSES" ]; then
    git config filter.addresses.clean 'sed -f "$ADDRESSES"'
    printf '%s filter=addresses\\n' '*package-lock.json' npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock .npmrc \\
      >> "$GIT_DIR/info/attributes"
  fi
  git update-index --add --remove --replace -z --stdin < "$changed"
fi

tree=$(git write-tree)
printf %s "$tree" > "$OUT/tree"
git diff-tree -p --binary --full-index --no-renames "$BASE" "$tree" > "$OUT/patch"
`;
