import { agentOf } from "../agent-choice.ts";
import type { Input, Refusal } from "../input.ts";
import { limits } from "../limits.ts";
import { attemptOf, liveAttempts, taskOf } from "../lookup.ts";
import type { Fact } from "../receipt.ts";
import { routeOf } from "../route.ts";
import { standingOf } from "../standing.ts";
import type { Attempt, Remains, Target } from "../state.ts";
import { noUsage } from "../usage.ts";
import { mergesFormerBase } from "./base.ts";
import { isOnBranch } from "./landing.ts";
import { judge } from "./outcome.ts";
import type { Rules } from "./rule.ts";

const nothingLeft: Remains = { change: undefined, usage: noUsage, refusedHosts: [], keptUntil: undefined };

export const attemptRules = {
  "attempt.admit": (target, { attempt }) => refusalOf(target, attempt) ?? [{ type: "attempt.admitted", attempt }],

  "attempt.start": (target, { attempt, base, prompt, model, resumed, planned }) =>
    refusalOf(target, attempt) ?? [{ type: "attempt.started", attempt, base, prompt, model, resumed, planned }],

  "attempt.measure": (target, { attempt, usage }) =>
    refusalOf(target, attempt) ?? [{ type: "attempt.measured", attempt, usage }],

  "connecting.start": (target, { attempt, connections }) =>
    refusalOf(target, attempt) ?? [{ type: "connecting.started", attempt, connections }],

  "connecting.end": (target, { attempt, problem }) =>
    refusalOf(target, attempt) ?? [
      problem ? { type: "connecting.failed", attempt, problem } : { type: "connecting.succeeded", attempt },
    ],

  "attempt.end": (target, input) =>
    refusalOf(target, input.attempt) === "superseded"
      ? "superseded"
      : [endOf(input), (after) => judge(after, attemptOf(after, input.attempt))],
} satisfies Partial<Rules>;

function refusalOf(target: Target, id: string): Refusal | undefined {
  const attempt = target.attempts[id];
  if (!attempt || attempt.ending) return "superseded";
  return attempt.cancelled ? "stopped" : undefined;
}

function endOf({ type: _, ending, ...end }: Input<"attempt.end">): Fact {
  if (ending.kind === "finished") return { type: "attempt.finished", ...end, result: ending.result };
  if (ending.kind === "reported") return { type: "attempt.reported", ...end, report: ending.report };
  if (ending.kind === "failed") return { type: "attempt.failed", ...end, problem: ending.problem };
  return { type: "attempt.aborted", ...end };
}

/** No worker holds an attempt that waits for a computer, so the rules themselves end it, or say that it waits. */
export function tendQueue(target: Target, now: number): Fact[] {
  return waiting(target).flatMap(({ id: attempt, cancelled, delayed, queuedAt }): Fact[] => {
    if (cancelled) return [{ type: "attempt.aborted", attempt, ...nothingLeft }];
    return !delayed && now >= queuedAt + limits.quietWaitMs ? [{ type: "attempt.delayed", attempt }] : [];
  });
}

/** Notes which of the live attempts no worker can take, so that people hear of it. */
export function surveyRoutes(target: Target, served: string[]): Fact[] {
  const routes = [...new Set(liveAttempts(target).map(({ route }) => route))].filter(
    (route) => !served.includes(route),
  );
  return routes.join() === target.unserved.join() ? [] : [{ type: "routes.surveyed", unserved: routes }];
}

/** One that waits for other workers than its task now asks for might wait for ever. */
export function cancelMisrouted(target: Target): Fact[] {
  return waiting(target)
    .filter(({ task, route }) => route !== routeOf(agentOf(target, taskOf(target, task)), target.settings.workerLabels))
    .flatMap(({ id: attempt, task, cancelled }): Fact[] =>
      cancelled
        ? []
        : [
            { type: "attempt.aborted", attempt, ...nothingLeft },
            { type: "task.rerouted", task },
          ],
    );
}

export function delayTimes(target: Target): number[] {
  return waiting(target).flatMap(({ delayed, queuedAt }) => (delayed ? [] : [queuedAt + limits.quietWaitMs]));
}

function waiting(target: Target): Attempt[] {
  return liveAttempts(target).filter(({ admittedAt }) => !admittedAt);
}

/** Stops the agent on a task that was closed, taken out of the graph, given to a person, done by one, or is moot. */
export function cancelUnwanted(target: Target): Fact[] {
  return liveAttempts(target).flatMap(({ id: attempt, task: id, cancelled }): Fact[] => {
    const task = taskOf(target, id);
    if (task.followUp?.probe) return [];
    const unwanted =
      ["skipped", "human", "hand-off"].includes(standingOf(target, task).is) ||
      isOnBranch(target, task) ||
      mergesFormerBase(target, task);
    return unwanted && !cancelled ? [{ type: "attempt.cancelled", attempt }] : [];
  });
}
