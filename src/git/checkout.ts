import { join } from "node:path";
import type { Checkout, Extras } from "../core/checkout.ts";
import { objectId } from "./git.ts";
import { listLargeFiles } from "./lfs/pointer.ts";
import { download } from "./lfs/transfer.ts";
import type { Remote } from "./remote.ts";
import type { Store } from "./store.ts";
import { fetchSubmodules } from "./submodules.ts";
import { type Entry, listTree } from "./tree.ts";

/** Nothing is read or fetched until a computer asks, and nothing twice. */
export function checkoutOf(store: Store, remote: Remote, commit: string, branch: string): Checkout {
  let listed: Promise<Entry[]> | undefined;
  let fetched: Promise<Extras | undefined> | undefined;

  function entries(): Promise<Entry[]> {
    listed ??= store.open().then((git) => listTree(git, commit));
    return listed;
  }

  function extras(): Promise<Extras | undefined> {
    fetched ??= fetchExtras();
    return fetched;
  }

  async function fetchExtras(): Promise<Extras | undefined> {
    const git = await store.open();
    const submodules = await fetchSubmodules(store, remote, await entries());
    const files = await listLargeFiles(git, commit, await entries());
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

  async function* packSince(had?: string): AsyncIterable<Uint8Array> {
    const git = await store.open();
    // It may be gone from the branch, and so from a cache that was made anew.
    const known = had && (await git.attempt(["cat-file", "-e", objectId(had)])).code === 0;
    yield* pack(store, known ? [commit, `^${had}`] : [commit]);
  }

  const objects = join(store.folder, "objects");
  return { commit: objectId(commit), branch, objects, pack: packSince, entries, extras };
}

async function* pack(store: Store, commits: readonly string[]): AsyncIterable<Uint8Array> {
  const git = await store.open();
  const input = `${commits.join("\n")}\n`;
  yield* git.stream(["pack-objects", "--revs", "--delta-base-offset", "--quiet", "--stdout"], input);
}
