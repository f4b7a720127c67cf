import type { Extras } from "../core/checkout.ts";
import { keepIndex } from "./check-out-script.ts";
import { type Environment, places } from "./computer.ts";
import { cleanFilter, largeObjects, lfsFunctions, smudgeFilter } from "./lfs-filter.ts";

/** After `checkOutScript`: puts content in place of pointers, and fills the submodules. */
export const extrasScript = `
set -eo pipefail
cd ${places.workspace}
${lfsFunctions}

if [ "$LARGE_OBJECTS" != 0 ]; then
  git config filter.lfs.clean "$CLEAN"
  git config filter.lfs.smudge "$SMUDGE"
  git ls-files -z ':(attr:filter=lfs)' | while IFS= read -rd '' path; do
    [ -f "$path" ] && [ ! -L "$path" ] && oid=$(oid_in "$path") && [ -f "${largeObjects}/$oid" ] || continue
    # An image's own git-lfs takes over from these filters, and looks only here.
    place=$(place_of "$oid")
    mkdir -p "\${place%/*}"
    ln -sf "${largeObjects}/$oid" "$place"
    rm -- "$path"
  done
  git reset --quiet --hard
  ${keepIndex}
fi

for ((index = 0; index < SUBMODULES; index++)); do
  folder=FOLDER_$index commit=COMMIT_$index
  cd "${places.workspace}/\${!folder}/.."
  git --literal-pathspecs submodule --quiet init -- "\${!folder##*/}"
  cd "${places.workspace}/\${!folder}"
  git init --quiet --template=
  echo ${places.objects} > .git/objects/info/alternates
  GIT_LFS_SKIP_SMUDGE=1 git checkout --quiet --detach "\${!commit}"
done
`;

export function extrasEnvironment({ submodules, largeObjects }: Extras): Environment {
  const pins = submodules.flatMap(({ path, commit }, index) => [
    [`FOLDER_${index}`, path],
    [`COMMIT_${index}`, commit],
  ]);
  return {
    ...Object.fromEntries(pins),
    SUBMODULES: `${submodules.length}`,
    LARGE_OBJECTS: `${largeObjects.length}`,
    CLEAN: cleanFilter,
    SMUDGE: smudgeFilter,
  };
}
