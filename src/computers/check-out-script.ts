import { places } from "./computer.ts";

/** Git's index as the checkout left it. With it, a file that nothing has touched since need not be read again. */
export const indexPath = `${places.home}/.factory-index`;

/** Git doubts the entries that are as new as their index, so the copy must be no newer. */
export const keepIndex = `cp --preserve=timestamps .git/index ${indexPath}`;

/**
 * Makes the workspace a work tree of `$COMMIT` on `$BRANCH`, borrowing the computer's objects.
 * In a warm start's work tree it forgets the old branch, and writes only the files that differ.
 */
export const checkOutScript = `
set -e
cd ${places.workspace}
[ ! -d .git ] || rm -rf .git/{HEAD,ORIG_HEAD,refs,logs}
git init --quiet --template= --initial-branch="$BRANCH"
echo ${places.objects} > .git/objects/info/alternates
GIT_LFS_SKIP_SMUDGE=1 git reset --quiet --hard "$COMMIT" --
${keepIndex}
`;
