import { join } from "node:path";
import type { Checkout, Extras } from "../core/checkout.ts";
import { objectId } from "./git.ts";
import { listLargeFiles } from "./lfs/pointer.ts";
import { download } from "./lfs/transfer.ts";
import type { Remote } from "./remote.ts";
import type { Store } from "./store.ts";
import { fetchSubmodules } from "./submodules.ts";
import { listTree } from "./tree.ts";

/** Nothing is read or fetched until a computer asks. */
export function checkoutOf(store: Store, remote: Remote, commit: string, branch: string): Checkout {
  async function extras(): Promise<Extras | undefined> {
    const git = await store.open();
    const entries = await listTree(git, commit);
    const submodules = await fetchSubmodules(store, remote, entries);
    const files = await listLargeFiles(git, commit, entries);
    if (submodules.length === 0 && files.length === 0) return undefined;
    await download(git, remote, files);
    return {
      submodules,
      pack: () =>
        pack(
          store.submodules,
          submodules.map((submodule) => submodule.commit),
        ),
      largeObjects: [...new Set(files.map(({ oid }) => oid))],
    };
  }

  const objects = join(store.folder, "objects");
  return { commit: objectId(commit), branch, objects, pack: () => pack(store, [commit]), extras };
}

async function* pack(store: Store, commits: readonly string[]): AsyncIterable<Uint8Array> {
  const git = await store.open();
  const input = `${commits.join("\n")}\n`;
  yield* git.stream(["pack-objects", "--revs", "--delta-base-offset", "--quiet", "--stdout"], input);
}
