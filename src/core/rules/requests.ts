import { hasPlan, isPlanning } from "../inquiry/plan.ts";
import type { ProblemCode } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Request, Target } from "../state.ts";
import { wholeSecond } from "../whole-second.ts";
import type { Rules, Ruling } from "./rule.ts";
import { askerOf, findTrigger, lastClosing, obstacleToRun, operatorOf } from "./trigger.ts";

export const requestRules = {
  "run.request"({ run, request, abortedAt }, { via }, now): Ruling {
    // One that waits already is answered first, unless it is only a batch's.
    if (request && (request.via !== "batch" || via === "batch")) return "repeated";
    // A batch names no issue, so it neither undoes a stop nor answers what a run has asked.
    if (via === "batch" && run.status !== "new") return "repeated";
    if (via === "batch" && abortedAt > 0) return [{ type: "run.refused", problem: { code: "aborted" } }];
    return [{ type: "run.requested", request: { via, askedAt: wholeSecond(now) } }];
  },
} satisfies Partial<Rules>;

/** A request stands in for a writer's labelling. The issue must still be fit to run, which takes a snapshot. */
export function answerRequest(target: Target, snapshot: Snapshot | undefined): Fact[] {
  const { request, run } = target;
  if (!request) return [];
  if (!snapshot || run.status === "merged") return [refuse(request, snapshot ? "already_merged" : "issue_gone")];
  if (isPlanning(target)) return [refuse(request, "inquiry_busy")];
  const operator = operatorOf(snapshot, askerOf(target));
  if (!operator) return [refuse(request, obstacleToRun(snapshot) ?? "needs_operator")];
  if (request.via === "batch") return [answerBatch(request, snapshot)];
  if (request.askedAt < lastClosing(snapshot)) return [refuse(request, "needs_asking")];
  const unassigned = snapshot.issue.assignees.length === 0;
  const planned = hasPlan(target) && obstacleToRun(snapshot) !== undefined;
  return [{ type: "run.started", operator, askedAt: request.askedAt, unassigned, planned }];
}

/** The admin has not read these issues. So a batch only honours a writer's trigger, however old, and approves no text. */
function answerBatch(request: Request, snapshot: Snapshot): Fact {
  if (snapshot.pullRequests[0]?.state === "closed") return refuse(request, "pull_request_closed");
  const trigger = findTrigger(snapshot, { at: 0, ids: [] });
  return trigger ? { type: "run.started", ...trigger } : refuse(request, "needs_asking");
}

function refuse(request: Request, code: ProblemCode): Fact {
  if (request.via !== "comment") return { type: "run.refused", problem: { code } };
  return { type: "command.answered", comment: request.comment, reply: { kind: "refusal", problem: { code } } };
}
