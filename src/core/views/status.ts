import { tasksOf } from "../lookup.ts";
import type { Target } from "../state.ts";
import type { Surface } from "../surface.ts";
import { explained, keptWork, operatorOf, troubles } from "./problems.ts";
import { isComplete } from "./pull-request.ts";

type Stage = "working" | "paused" | "ready" | "stopped" | "merged";

export function statusComment(target: Target): Surface {
  const { run, place, pullRequest } = target;
  const values = {
    stage: stageOf(target),
    operator: operatorOf(target),
    pullRequest: pullRequest?.number ?? null,
    problem: run.status === "stopped" ? explained(run.problem) : null,
    kept: run.status === "stopped" ? tasksOf(target).flatMap((task) => keptWork(target, task) ?? []) : [],
  };
  return { kind: "comment", key: "status", issue: place.number, body: { template: "status", values } };
}

function stageOf(target: Target): Stage {
  const { status } = target.run;
  if (status === "stopped" || status === "merged") return status;
  if (troubles(target).length > 0) return "paused";
  return target.pullRequest && isComplete(target) ? "ready" : "working";
}
