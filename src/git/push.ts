import { Fault, type ProblemCode } from "../core/problem.ts";
import { type Git, gitError, objectId } from "./git.ts";
import { type Remote, talk } from "./remote.ts";
import { Signer } from "./sign.ts";

export interface PushRequest {
  branch: string;
  sha: string;
  /** The head that the branch must have, or undefined if it must not exist. */
  expected: string | undefined;
}

/** `moved`: the branch was not as expected, and was left alone. Repeating a push that arrived gives `pushed`. */
export type PushOutcome = "pushed" | "moved";

/** The refusal that signed copies of the commits can mend. */
export class Unsigned extends Fault {
  readonly signer: Signer;

  constructor(detail: string, signer: Signer) {
    super("push_needs_signatures", detail);
    this.signer = signer;
  }
}

/** Rulesets and branch protection say it alike. */
const unsigned = /must have (verified|valid) signatures/i;

/** Git's protocol carries a refusal as words alone. The first match wins. */
const refusals: readonly [RegExp, ProblemCode][] = [
  [/refusing to allow a GitHub App to create or update workflow/, "push_needs_workflows_permission"],
  [/GH013|repository rule violations/i, "push_breaks_ruleset"],
  [/GH006|protected branch hook declined/i, "push_to_protected_branch"],
  [/exists; cannot create|directory file conflict|refname conflict/, "push_branch_name_taken"],
  [/declined|repository was archived/, "push_refused"],
];

/** The first is git's own check. The others are the server's, when the branch moves in the middle of a push. */
const moved = /\(stale info\)|is at \w+ but expected|reference already exists|incorrect old value/;

export async function push(git: Git, remote: Remote, { branch, sha, expected }: PushRequest): Promise<PushOutcome> {
  await refuseRewrite(git, sha, expected);
  const ref = `refs/heads/${branch}`;
  const lease = `--force-with-lease=${ref}:${expected ?? ""}`;
  const exit = await talk(git, remote, ["push", "--porcelain", lease, "--", remote.url, `${objectId(sha)}:${ref}`]);
  if (exit.code === 0) return "pushed";

  const answer = `${exit.stderr}\n${exit.stdout}`;
  if (moved.test(answer)) return "moved";
  if (unsigned.test(answer)) throw new Unsigned(remoteWords(answer), new Signer(git, remote));
  const refusal = refusals.find(([words]) => words.test(answer));
  if (refusal) throw new Fault(refusal[1], remoteWords(answer));
  throw gitError(["push"], exit);
}

/** A lease alone would let the push replace the very commits that it expects. */
async function refuseRewrite(git: Git, sha: string, expected: string | undefined): Promise<void> {
  if (expected === undefined) return;
  const exit = await git.attempt(["merge-base", "--is-ancestor", objectId(expected), objectId(sha)]);
  if (exit.code === 1) throw new Fault("push_rewrites_history", `${sha} does not descend from ${expected}.`);
  if (exit.code !== 0) throw gitError(["merge-base"], exit);
}

function remoteWords(answer: string): string {
  const lines = answer.matchAll(/^remote: *(\S.*?)\s*$|\[remote rejected\] \((.*)\)$/gm);
  return Array.from(lines, ([, said, reason]) => said ?? reason).join("\n");
}
