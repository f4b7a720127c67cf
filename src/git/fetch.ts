import { createHash } from "node:crypto";
import { gitError, objectId } from "./git.ts";
import { type Remote, talk } from "./remote.ts";
import type { Store } from "./store.ts";

export type Heads = Record<string, string | undefined>;

export const fetchFlags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];

export async function fetchHeads(store: Store, remote: Remote, branches: readonly string[]): Promise<Heads> {
  if (branches.length === 0) return {};
  // A token that is not at hand is minted while the store opens.
  const [git] = await Promise.all([store.openFor(remote), remote.token()]);

  // A plain name fails the whole fetch if its branch is missing. A pattern just matches nothing.
  const refspecs = branches.map((branch) => `+refs/heads/${branch}*:${localRef(branch)}*`);
  const args = ["fetch", "--prune", ...fetchFlags, "--", remote.url, ...refspecs];
  const exit = await talk(git, remote, args, { under: store.lock });
  if (exit.code !== 0) {
    store.distrust();
    throw gitError(args, exit);
  }
  await store.fetchedFrom(remote);

  const listing = await git.run(["for-each-ref", "--format=%(refname) %(objectname)", ...branches.map(localRef)]);
  const heads = new Map(listing.split("\n").map((line) => line.split(" ") as [string, string]));
  return Object.fromEntries(branches.map((branch) => [branch, heads.get(localRef(branch))]));
}

/** Brings one commit, with its history and nothing newer. False if it is refused. */
export async function fetchCommit(store: Store, remote: Remote, commit: string): Promise<boolean> {
  const git = await store.openFor(remote);
  const ref = `refs/pinned/${objectId(commit)}`;
  if ((await git.attempt(["show-ref", "--verify", "--quiet", ref])).code === 0) return true;

  const args = ["fetch", ...fetchFlags, "--", remote.url, `${commit}:${ref}`];
  const exit = await talk(git, remote, args, { under: store.lock });
  if (exit.code === 0) {
    await store.fetchedFrom(remote);
    return true;
  }
  store.distrust();
  if (/not our ref|unadvertised object|not found|returned error: (403|451)/.test(exit.stderr)) return false;
  throw gitError(args, exit);
}

/** A folder for each name, so that a deleted branch `a` is never in the way of a new `a/b`. */
function localRef(branch: string): string {
  return `refs/fetched/${createHash("sha256").update(branch).digest("hex")}/head`;
}
