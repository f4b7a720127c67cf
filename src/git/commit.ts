import type { Candidate } from "../core/candidate.ts";
import { Fault } from "../core/problem.ts";
import { type Git, objectId } from "./git.ts";
import { toPointers } from "./lfs/objects.ts";
import { mergeTrees } from "./merge.ts";
import { submoduleMoves } from "./submodules.ts";
import { amendTree, type Entry, listTree } from "./tree.ts";

export interface CommitRequest {
  candidate: Candidate;
  /** The new commit's first parent. */
  onto: string;
  /** Its second, if it is a merge. */
  merges?: string;
  message: string;
  author: { name: string; email: string };
  /** Milliseconds since the epoch. */
  at: number;
}

export interface BuiltCommit {
  sha: string;
  tree: string;
}

/** Commits a candidate that has been admitted. */
export async function buildCommit(git: Git, request: CommitRequest, large: readonly Entry[]): Promise<BuiltCommit> {
  const { candidate, onto } = request;
  const own = await amendTree(git, candidate.tree, await amendments(git, request, large));
  const tree = objectId(onto) === candidate.base ? own : await merge(git, own, request);
  return { sha: await commitTree(git, tree, request.merges ? [onto, request.merges] : [onto], request), tree };
}

/** What a commit has that its candidate lacks: pointers for large files, and the submodules that a merge moves. */
async function amendments(git: Git, { candidate, merges }: CommitRequest, large: readonly Entry[]): Promise<Entry[]> {
  if (!merges) return toPointers(git, large);
  const { tree } = await mergeTrees(git, candidate.base, merges);
  const moves = await submoduleMoves(git, candidate.tree, tree);
  const theirs = large.length > 0 ? await listTree(git, merges) : [];
  // A file that someone committed without LFS is not the merge's to convert.
  const inherited = new Set(theirs.map(({ blob }) => blob));
  const written = large.filter(({ blob }) => !inherited.has(blob));
  return [...moves, ...(await toPointers(git, written))];
}

/**
 * Git would choose the ancestor from history, and so bring back a commit that a person has removed since the
 * candidate began. Two throwaway children of the candidate's base leave it no other choice.
 */
async function merge(git: Git, own: string, request: CommitRequest): Promise<string> {
  const { candidate, onto } = request;
  const sides = await Promise.all([
    commitTree(git, `${onto}^{tree}`, [candidate.base], request),
    commitTree(git, own, [candidate.base], request),
  ]);

  const { tree, conflicts } = await mergeTrees(git, ...sides);
  if (conflicts) throw new Fault("candidate_conflicts", conflicts.join("\n"));
  return tree;
}

function commitTree(
  git: Git,
  tree: string,
  parents: string[],
  { message, author, at }: CommitRequest,
): Promise<string> {
  const date = `@${Math.floor(at / 1000)} +0000`;
  const env = {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_NAME: author.name,
    GIT_COMMITTER_EMAIL: author.email,
    GIT_COMMITTER_DATE: date,
  };
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", objectId(parent)])];
  const options = { env, input: `${message.trimEnd()}\n` };
  return git.answers.to([args, options], () => git.run(args, options));
}
