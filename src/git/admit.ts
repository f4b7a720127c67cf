import { hash } from "node:crypto";
import type { Candidate } from "../core/candidate.ts";
import { Fault } from "../core/problem.ts";
import { type Change, parseChanges } from "./changes.ts";
import { type Environment, type Git, gitError } from "./git.ts";
import { underLfs } from "./lfs/pointer.ts";
import { candidateLimits, limitExpandedBytes, limitPatch, limitPaths } from "./limits.ts";
import { deletedMode, type Entry, submoduleMode, withIndex } from "./tree.ts";

export interface Admission {
  /** Every path that the candidate adds, changes or deletes. A rename counts as both of its paths. */
  paths: string[];
  /** The added and changed files that belong in Git LFS. */
  large: Entry[];
}

/** The very same candidate is rebuilt only once, since its objects stay. */
export function admit(git: Git, candidate: Candidate): Promise<Admission> {
  const { base, tree, patch } = candidate;
  return git.answers.to(["admit", base, tree, hash("sha256", patch)], () => rebuild(git, candidate));
}

/** Rebuilds the candidate's tree from its patch, in a temporary index, trusting nothing in it. */
async function rebuild(git: Git, { base, tree, patch }: Candidate): Promise<Admission> {
  limitPatch(patch);
  return withIndex(git, base, async (env) => {
    if (patch.length > 0) await apply(git, patch, env);

    const changes = parseChanges(
      await git.run(["diff-index", "--cached", "--raw", "-z", "--no-renames", base], { env }),
    );
    const paths = changes.map(({ path }) => path);
    limitPaths(paths);
    refuseSubmodules(changes);
    const [bytes, large] = await Promise.all([expandedBytes(git, changes), underLfs(git, changes, env)]);
    limitExpandedBytes(bytes);

    // `git apply` is content with a patch that was cut short. The hash is not.
    const built = await git.run(["write-tree"], { env });
    if (built !== tree) throw new Fault("candidate_invalid", "Its patch does not give the tree that it names.");
    return { paths, large };
  });
}

/** Git itself refuses `.git` in any spelling, `..`, and paths through a symlink. */
async function apply(git: Git, patch: Uint8Array, env: Environment): Promise<void> {
  // Deltas and copies can expand far beyond what a patch declares. Git builds them all in memory before it writes any.
  const under = ["prlimit", `--data=${candidateLimits.memoryBytes}`];
  const exit = await git.attempt(["apply", "--cached", "--whitespace=nowarn"], { input: patch, env, under });
  if (exit.code === 0) return;

  // Git has the same two exit codes for a bad patch, a huge one and a full disk.
  const refused = (exit.code === 1 || exit.code === 128) && !/No space left on device$/m.test(exit.stderr);
  if (!refused) throw gitError(["apply"], exit);
  if (/^fatal: out of memory/im.test(exit.stderr)) throw new Fault("candidate_too_large", "It expands past any limit.");
  throw new Fault("candidate_invalid", exit.stderr.slice(0, 2000));
}

/** The commit that a submodule would point at exists only in the computer, if anywhere. */
function refuseSubmodules(changes: readonly Change[]): void {
  const submodule = changes.find(({ mode }) => mode === submoduleMode);
  if (submodule) throw new Fault("candidate_invalid", `It adds or moves the submodule ${submodule.path}.`);
}

async function expandedBytes(git: Git, changes: readonly Change[]): Promise<number> {
  const blobs = changes.filter(({ mode }) => mode !== deletedMode).map(({ blob }) => `${blob}\n`);
  const sizes = await git.run(["cat-file", "--batch-check=%(objectsize)"], { input: blobs.join("") });
  return sizes.split("\n").reduce((sum, size) => sum + Number(size), 0);
}
