import { places } from "../computers/computer.ts";

/** There if the installs' result was kept, and not only what they downloaded. */
export const installedPath = `${places.home}/.factory-installed`;

/** The tracked files that the installs read, each ended by a NUL. */
export const readPath = "/tmp/factory-read";

const homeBefore = "/tmp/factory-home";

/** In the home, where package managers keep downloads by their version or hash. */
const downloads = [
  ...[".npm/_cacache", ".cache/pnpm", ".local/share/pnpm", ".cache/yarn", ".yarn/berry/cache", ".bun/install/cache"],
  ...[".cache/node/corepack", ".factory/fetched", "go/pkg/mod", ".cargo/registry", ".cargo/git"],
  ...[".cache/uv/archive-*", ".cache/uv/wheels-*", ".cache/uv/simple-*"],
];

const listHome = `find . ${downloads.map((path) => `-path './${path}' -prune -o`).join(" ")} ! -type d -print0 | sort -z`;

/** Before the installs: sets back each file's access time, so that a read will show. */
export const watchScript = `
set -euo pipefail
git ls-files -z | xargs -0 -r touch -a --no-create --no-dereference --date=@0 --
cd ~
${listHome} > ${homeBefore}
`;

/**
 * After them: lists what they read or hard-linked. It fails if the project has install scripts, or they left what git
 * would see, or pnpm took in one of the project's folders, which it can clone without a read.
 */
export const examineScript = String.raw`
set -euo pipefail
git ls-files -z | xargs -0 -r stat --printf '%X,%h %n\0' -- | sed -zn '/^0,1 /!s/^[0-9,]* //p' > ${readPath}
scripts='\b((pre|post)?(install|prepare)|prepublish|devPreinstall|dependencies)"? *: *[^{[:space:]]'
if git grep --quiet --cached -E "$scripts" -- '*package.json' '*package.json5' '*package.yaml'; then exit 1; fi
if git grep --quiet --cached 'type: directory' -- '*pnpm-lock.yaml'; then exit 1; fi
[ -z "$(git ls-files -- '*binding.gyp' '*.pnpmfile.*')" ]
[ -z "$(git ls-files --others --directory --no-empty-directory --exclude-per-directory=.gitignore)" ]
git diff --quiet HEAD --
`;

/** Undoes the installs, but for their downloads. */
export const undoScript = `
set -euo pipefail
rm -rf .git/config .git/hooks .git/info
git init --quiet --template=
git clean --quiet -ffdx
git reset --quiet --hard
cd ~
${listHome} | comm -z -23 - ${homeBefore} | xargs -0 -r rm -f --
`;

/**
 * Removes the files in `$SECRETS`. An overlay cannot rename a folder that it began with, so each computer checks out a
 * small tree's folders for itself. A large tree waits, since git reads again each file that is no older than the index.
 */
export const sealScript = `
set -euo pipefail
rm -rf -- $SECRETS ~/.npm/_logs
if [ -n "$LARGE" ]; then sleep 1; else git rm --quiet --force --ignore-unmatch -- '*/*'; fi
git update-index -q --refresh --force-write-index
`;
