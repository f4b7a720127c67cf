import { earlierPatchPath, type Footing } from "../agents/packet.ts";
import type { Computer } from "../computers/computer.ts";

/** Git removes a submodule's folder only if it is empty. One that stayed would bring the submodule back. */
const restoreScript = `
git apply --summary ${earlierPatchPath} | sed -n 's/^ delete mode 160000 //p' | while IFS= read -r folder; do
  [ ! -e "./$folder/.git" ] || find "./$folder" -mindepth 1 -delete
done
git apply --3way --whitespace=nowarn ${earlierPatchPath} && git reset --quiet -N`;

/** Puts an earlier attempt's work into a fresh work tree, uncommitted. */
export async function restore(computer: Computer, patch: Uint8Array | undefined): Promise<Footing> {
  if (!patch?.length) return "clean";
  await computer.write({ [earlierPatchPath]: patch });
  return (await computer.run(restoreScript)).code === 0 ? "earlier work" : "conflicts";
}
