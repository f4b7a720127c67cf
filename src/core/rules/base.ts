import { latestAttempt, tasksOf } from "../lookup.ts";
import type { Fact } from "../receipt.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Branch, Target, Task } from "../state.ts";
import { intakeOf } from "./trigger.ts";

/** `branch` is what git says of the target's branch beside the snapshot's base, if it was asked. */
export function followBase(target: Target, snapshot: Snapshot, branch: Branch | undefined): Fact[] {
  const { base } = snapshot;
  if (!base) {
    const { base: detail } = intakeOf(snapshot);
    return [{ type: "run.stopped", problem: detail ? { code: "base_missing", detail } : { code: "repository_empty" } }];
  }
  const before = target.base;
  if (base.branch === before?.branch && base.head === before.head) return [];
  const retargeted = before && base.branch !== before.branch && base.head !== before.head;
  return [{ type: "base.moved", base }, ...(retargeted ? forgetBase(target, branch) : [])];
}

/** The fork point, the checks and the excuse for a failed one all came from the former base. */
function forgetBase(target: Target, branch: Branch | undefined): Fact[] {
  const facts: Fact[] = branch && branch.fork !== target.branch.fork ? [{ type: "branch.moved", branch }] : [];
  // A former head is history. A commit that is not yet pushed may become the head.
  const stale = Object.keys(target.proofs).filter((one) => one === target.branch.head || !target.heads.includes(one));
  return [...facts, ...stale.map((commit): Fact => ({ type: "check.rerequested", commit }))];
}

/** A merge of a branch that is no longer the base would bring its commits into the pull request. */
export function mergesFormerBase({ base }: Target, { followUp, phase }: Task): boolean {
  return followUp?.mergesBranch !== undefined && followUp.mergesBranch !== base?.branch && phase !== "done";
}

/** One that is at work is cancelled first, and one that is being pushed is past recall. */
export function withdrawFormerBase(target: Target): Fact[] {
  return tasksOf(target)
    .filter((task) => mergesFormerBase(target, task) && task.phase !== "attempting")
    .filter((task) => task.problem || !latestAttempt(target, task)?.pushing)
    .map(({ id }) => ({ type: "task.withdrawn", task: id }));
}
