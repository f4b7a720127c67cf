import { latestAttempt, resultOf, tasksOf } from "./lookup.ts";
import type { Problem } from "./problem.ts";
import { logOf, type Proof, verdictOf } from "./proof.ts";
import { tasksThatAre } from "./standing.ts";
import type { Attempt, Target } from "./state.ts";

/** The attempts whose candidates wait to land. */
export function candidates(target: Target): Attempt[] {
  return tasksThatAre(target, "ready")
    .filter(({ phase }) => phase === "landing")
    .flatMap((task) => latestAttempt(target, task) ?? []);
}

/** Whether the branch holds any of the target's work. */
export function hasWork(target: Target): boolean {
  return tasksOf(target).some(({ phase, followUp }) => phase === "done" && !followUp);
}

/** A person is told to push to the branch, so it must be there. */
export function needsBranch(target: Target): boolean {
  return !target.branch.head && tasksThatAre(target, "human").length > 0;
}

export function proofOfHead({ branch, proofs }: Target): Proof | undefined {
  return branch.head ? proofs[branch.head] : undefined;
}

/** Whether the branch is at a commit that Factory has not checked, such as a person's. */
export function needsProof(target: Target): boolean {
  return hasWork(target) && !proofOfHead(target);
}

export function publishIsDue(target: Target): boolean {
  if (target.run.status !== "running" || target.settingsProblem) return false;
  return candidates(target).length > 0 || (!target.block && (needsBranch(target) || needsProof(target)));
}

/** Why a candidate may not land in a commit with this proof. */
export function objectionTo(attempt: Attempt, proof: Proof): Problem | undefined {
  const verdict = verdictOf(proof);
  if (verdict === "failed") return { code: "checks_failed", detail: logOf(proof, "failed") };
  // The agent itself is unsure, so only the checks can vouch for it.
  return resultOf(attempt)?.outcome === "partial" && verdict !== "passed" ? { code: "partial_unproven" } : undefined;
}

/** A target's checks never overlap, so one name serves them all. */
export function checkComputer({ id }: Target): string {
  return `check-${id}`;
}

export function targetChecked(computer: string): string | undefined {
  return /^check-(\d+-\d+)$/.exec(computer)?.[1];
}
