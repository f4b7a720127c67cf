import { buffer } from "node:stream/consumers";
import type { Candidate } from "../core/candidate.ts";
import { Fault } from "../core/problem.ts";
import { type Git, gitError, objectId } from "./git.ts";
import { submoduleMoves } from "./submodules.ts";
import { amendTree } from "./tree.ts";

export interface Merged {
  /** Where there are conflicts, it holds their markers. */
  tree: string;
  /** The paths that git could not merge. Undefined if the merge is clean. */
  conflicts: string[] | undefined;
}

const conflicted = 1;
const unknownOption = 129;

export function mergeTrees(git: Git, ours: string, theirs: string): Promise<Merged> {
  return git.answers.to(["merge", ours, theirs], () => merge(git, ours, theirs));
}

async function merge(git: Git, ours: string, theirs: string): Promise<Merged> {
  const flags = ["--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z"];
  const exit = await git.attempt(["merge-tree", ...flags, objectId(ours), objectId(theirs)]);
  const [tree, ...paths] = exit.stdout.split("\0").slice(0, -1);
  if (tree && exit.code === 0) return { tree, conflicts: undefined };
  if (tree && exit.code === conflicted) return { tree, conflicts: paths };
  if (exit.code === unknownOption) throw new Fault("git_too_old");
  throw gitError(["merge-tree"], exit);
}

/**
 * A merge as a change to `ours`, so that an agent can take it up like any earlier work.
 * No candidate may move a submodule, so those moves wait for the commit.
 */
export async function mergeAsCandidate(git: Git, ours: string, theirs: string): Promise<Candidate & Merged> {
  const merged = await mergeTrees(git, ours, theirs);
  const tree = await amendTree(git, merged.tree, await submoduleMoves(git, merged.tree, ours));
  const diff = git.stream(["diff-tree", "-p", "--binary", "--full-index", "--no-renames", ours, tree], "");
  return { ...merged, tree, base: ours, patch: await buffer(diff) };
}
