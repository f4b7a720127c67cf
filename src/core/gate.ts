import { refTo } from "./blockers.ts";
import { hasWork, proofOfHead } from "./landing.ts";
import { deliveredResult, latestAttempt, tasksOf } from "./lookup.ts";
import type { Problem, ProblemCode } from "./problem.ts";
import { logOf, type Proof, verdictOf } from "./proof.ts";
import { remember } from "./remember.ts";
import type { DeliveryResult } from "./result.ts";
import { standingOf, tasksThatAre } from "./standing.ts";
import type { Target, Task } from "./state.ts";
import { closedAt, treeOf } from "./tree.ts";
import { flawsOfUpkeep } from "./upkeep.ts";

/** Whether the pull request may leave draft. */
export type Gate = { is: "unfinished" | "checking" | "open" } | { is: "refused"; problems: Problem[] };

export const gateOf: (target: Target) => Gate = remember((target) => [target], weigh);

function weigh(target: Target): Gate {
  // A hook acts on a pull request as it stands, and does not take it back to draft.
  const unfinished = tasksOf(target).some(
    (task) => task.followUp?.kind !== "hook" && !["done", "skipped"].includes(standingOf(target, task).is),
  );
  if (unfinished || !target.base || subIssuesElsewhere(target).length > 0) return { is: "unfinished" };
  if (!hasWork(target)) return { is: "refused", problems: [{ code: "nothing_to_do" }] };

  const proof = proofOfHead(target);
  if (!proof) return { is: "checking" };
  const problems = [
    ...flawsOfChecks(proof),
    ...flawsOfUpkeep(target),
    ...flawsOfResults(target, "proof_missing", ({ proof }) => (proof.some((line) => line.trim()) ? [] : ["no proof"])),
    ...flawsOfResults(target, "work_remaining", ({ remaining }) => remaining),
  ];
  return problems.length > 0 ? { is: "refused", problems } : { is: "open" };
}

/** Open sub-issues in other repositories, under the issue that has them. Merging would close that issue over them. */
export function subIssuesElsewhere(target: Target): { at: number; problem: Problem }[] {
  return [...treeOf(target).keys()].flatMap((at) => {
    const detail = target.issues[at]?.outline?.elsewhere.join(" ");
    return detail && !closedAt(target, at) ? [{ at, problem: { code: "sub_issue_elsewhere", detail } }] : [];
  });
}

function flawsOfChecks(proof: Proof): Problem[] {
  const verdict = verdictOf(proof);
  if (verdict === "failed") return [{ code: "head_fails_checks", detail: logOf(proof, verdict) }];
  return verdict === "inherited" ? [{ code: "checks_inherited", detail: logOf(proof, verdict) }] : [];
}

function flawsOfResults(
  target: Target,
  code: ProblemCode,
  flawsOf: (completion: DeliveryResult["completion"]) => string[],
): Problem[] {
  const lines = answerable(target).flatMap((task) => {
    const completion = deliveredResult(target, task)?.completion;
    return (completion ? flawsOf(completion) : []).map((flaw) => `${refTo(task.issue)}: ${flaw}`);
  });
  return lines.length > 0 ? [{ code, detail: lines.join("\n") }] : [];
}

/** The done tasks whose results the gate weighs. A `finish` answers for all that came before it. */
function answerable(target: Target): Task[] {
  const done = tasksThatAre(target, "done").filter(({ followUp }) => followUp?.kind !== "hook");
  const finish = done.findLast(({ followUp }) => followUp?.kind === "finish");
  const since = (finish && latestAttempt(target, finish)?.endedAt) ?? 0;
  return done.filter((task) => (latestAttempt(target, task)?.endedAt ?? 0) >= since);
}
