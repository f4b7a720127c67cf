import { createHash } from "node:crypto";
import { credentials, type Remote } from "./remote.ts";
import type { Store } from "./store.ts";

export type Heads = Record<string, string | undefined>;

export async function fetchHeads(store: Store, remote: Remote, branches: readonly string[]): Promise<Heads> {
  if (branches.length === 0) return {};
  const [git, config] = await Promise.all([store.open(), credentials(remote)]);

  // A plain name fails the whole fetch if its branch is missing. A pattern just matches nothing.
  const refspecs = branches.map((branch) => `+refs/heads/${branch}*:${localRef(branch)}*`);
  const flags = ["--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
  try {
    await git.run(["fetch", ...flags, "--", remote.url, ...refspecs], { config, under: store.lock });
  } catch (error) {
    store.distrust();
    throw error;
  }

  const listing = await git.run(["for-each-ref", "--format=%(refname) %(objectname)", ...branches.map(localRef)]);
  const heads = new Map(listing.split("\n").map((line) => line.split(" ") as [string, string]));
  return Object.fromEntries(branches.map((branch) => [branch, heads.get(localRef(branch))]));
}

/** A folder for each name, so that a deleted branch `a` is never in the way of a new `a/b`. */
function localRef(branch: string): string {
  return `refs/fetched/${createHash("sha256").update(branch).digest("hex")}/head`;
}
