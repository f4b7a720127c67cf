import type { Candidate } from "../core/candidate.ts";
import { Fault } from "../core/problem.ts";
import { type Git, gitError, objectId } from "./git.ts";

export interface CommitRequest {
  candidate: Candidate;
  /** The new commit's only parent. */
  onto: string;
  message: string;
  author: { name: string; email: string };
  /** Milliseconds since the epoch. */
  at: number;
}

export interface BuiltCommit {
  sha: string;
  tree: string;
}

const conflicted = 1;
const unknownOption = 129;

/** Commits a candidate that has been admitted. */
export async function buildCommit(git: Git, request: CommitRequest): Promise<BuiltCommit> {
  const { candidate, onto } = request;
  const tree = objectId(onto) === candidate.base ? candidate.tree : await merge(git, request);
  return { sha: await commitTree(git, tree, onto, request), tree };
}

/**
 * Git would choose the ancestor from history, and so bring back a commit that a person has removed since the
 * candidate began. Two throwaway children of the candidate's base leave it no other choice.
 */
async function merge(git: Git, request: CommitRequest): Promise<string> {
  const { candidate, onto } = request;
  const sides = await Promise.all([
    commitTree(git, `${onto}^{tree}`, candidate.base, request),
    commitTree(git, candidate.tree, candidate.base, request),
  ]);

  const exit = await git.attempt(["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ...sides]);
  const [tree, ...paths] = exit.stdout.split("\0").slice(0, -1);
  if (tree && exit.code === 0) return tree;
  if (tree && exit.code === conflicted) throw new Fault("candidate_conflicts", paths.join("\n"));
  if (exit.code === unknownOption) throw new Fault("git_too_old");
  throw gitError(["merge-tree"], exit);
}

function commitTree(git: Git, tree: string, parent: string, { message, author, at }: CommitRequest): Promise<string> {
  const date = `@${Math.floor(at / 1000)} +0000`;
  const env = {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_NAME: author.name,
    GIT_COMMITTER_EMAIL: author.email,
    GIT_COMMITTER_DATE: date,
  };
  return git.run(["commit-tree", tree, "-p", parent], { env, input: `${message.trimEnd()}\n` });
}
