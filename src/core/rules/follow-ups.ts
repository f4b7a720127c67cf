import { gateOf } from "../gate.ts";
import { proofOfHead } from "../landing.ts";
import { tasksOf } from "../lookup.ts";
import { explain, type ProblemCode } from "../problem.ts";
import { verdictOf } from "../proof.ts";
import type { Fact } from "../receipt.ts";
import type { FollowUp, Target } from "../state.ts";

/** The gate's refusals that an agent can do something about. */
const mendable: ProblemCode[] = ["head_fails_checks", "ci_still_red", "proof_missing", "work_remaining"];

/** Adds a follow-up, unless one has this id. */
export function addFollowUp({ tasks, place }: Target, task: string, followUp: FollowUp): Fact[] {
  return tasks[task] ? [] : [{ type: "task.added", task, issue: place.number, followUp }];
}

/** A writer who asks for a run at a refusing gate wants the refusal mended, or at least looked at again. */
export function answerGate(target: Target): Fact[] {
  const gate = gateOf(target);
  const problems = gate.is === "refused" ? gate.problems.filter(({ code }) => mendable.includes(code)) : [];
  if (problems.length > 0) {
    const refusals = problems.map(({ code, detail = "" }) => ({ cause: explain(code).cause, detail }));
    const brief = { template: "finish-v1", values: { refusals } };
    return addFollowUp(target, `finish-${target.runs}`, { kind: "finish", title: "Finish what was left", brief });
  }
  const proof = proofOfHead(target);
  return proof && verdictOf(proof) !== "passed" ? [{ type: "check.rerequested", commit: proof.commit }] : [];
}

/** The checks fail on the base too, and the base has moved: it may have been mended. */
export function mergeMendedBase(target: Target): Fact[] {
  const proof = proofOfHead(target);
  return proof && verdictOf(proof) === "inherited" ? mergeBase(target) : [];
}

/** Brings the base's new commits into the branch, if it has any. */
export function mergeBase(target: Target): Fact[] {
  const { run, base, branch } = target;
  if (run.status !== "running" || !base || !branch.head || branch.fork === base.head) return [];
  if (tasksOf(target).some(({ followUp, phase }) => followUp?.merges && phase !== "done")) return [];
  return addFollowUp(target, `merge-${target.runs}-${base.head.slice(0, 12)}`, {
    kind: "merge",
    title: `Merge branch '${base.branch}'`,
    brief: { template: "merge-v1", values: { base: base.branch } },
    merges: base.head,
    mergesBranch: base.branch,
  });
}
