import { fingerprint } from "../fingerprint.ts";
import { liveAttempts, taskOf, tasksOf, usageOf } from "../lookup.ts";
import type { Attempt, Target } from "../state.ts";
import { wasDelivered } from "../steers.ts";
import type { Surface, Wording } from "../surface.ts";
import { explained, keptComputer, keptWork, operatorOf, troubles } from "./problems.ts";
import { isComplete } from "./pull-request.ts";

type Stage = "new" | "working" | "paused" | "ready" | "stopped" | "merged";

const steersShown = 10;

export function statusComment(target: Target): Surface[] {
  if (target.run.status === "new") return [];
  const gist = fingerprint(newsOf(target));
  return [{ kind: "comment", key: "status", issue: target.place.number, body: statusWording(target), gist }];
}

export function statusWording(target: Target): Wording {
  const { input, output } = usageOf(target);
  const progress = { live: liveAttempts(target).map((attempt) => progressOf(target, attempt)), tokens: input + output };
  return { template: "status", values: { ...newsOf(target), ...progress } };
}

/** What people should see at once. The rest is progress, which can wait. */
function newsOf(target: Target): object {
  const { run, pullRequest } = target;
  return {
    stage: stageOf(target),
    operator: operatorOf(target),
    pullRequest: pullRequest?.number ?? null,
    problem: run.status === "stopped" ? explained(run.problem) : null,
    kept: run.status === "stopped" ? tasksOf(target).flatMap((task) => keptWork(target, task) ?? []) : [],
    computers: run.status === "stopped" ? tasksOf(target).flatMap((task) => keptComputer(target, task) ?? []) : [],
    waiting: liveAttempts(target).some((attempt) => stepOf(attempt) === "waiting"),
    steers: target.steers.slice(-steersShown).map((steer) => ({
      author: steer.author,
      text: steer.text.slice(0, 200),
      delivered: wasDelivered(target, steer),
    })),
  };
}

function stageOf(target: Target): Stage {
  const { status } = target.run;
  if (status !== "running") return status;
  if (troubles(target).length > 0) return "paused";
  return target.pullRequest && isComplete(target) ? "ready" : "working";
}

function progressOf(target: Target, attempt: Attempt): object {
  const { issue, passes } = taskOf(target, attempt.task);
  return {
    issue,
    passes,
    step: stepOf(attempt),
    minutes: Math.floor((attempt.measuredAt - attempt.admittedAt) / 60_000),
  };
}

function stepOf({ base, admittedAt, delayed }: Attempt): "waiting" | "preparing" | "working" {
  if (base) return "working";
  return delayed && !admittedAt ? "waiting" : "preparing";
}
