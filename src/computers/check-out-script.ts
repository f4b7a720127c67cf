import { places } from "./computer.ts";

/** Makes the workspace a work tree of `$COMMIT` on `$BRANCH`, borrowing the computer's objects. */
export const checkOutScript = `
set -e
cd ${places.workspace}
git init --quiet --template= --initial-branch="$BRANCH"
echo ${places.objects} > .git/objects/info/alternates
GIT_LFS_SKIP_SMUDGE=1 git reset --quiet --hard "$COMMIT" --
`;
