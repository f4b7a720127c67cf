import { attemptOf, taskOf, workSoFar } from "../lookup.ts";
import type { Receipt } from "../receipt.ts";
import type { Attempt, Ending, Target } from "../state.ts";
import { steersFor } from "../steers.ts";
import { noUsage } from "../usage.ts";
import { amend, type Folds } from "./fold.ts";

const untried = {
  delayed: false,
  admittedAt: 0,
  measuredAt: 0,
  heard: [],
  base: undefined,
  starts: 0,
  cancelled: false,
  ending: undefined,
  change: undefined,
  usage: noUsage,
  endedAt: undefined,
  refusedHosts: [],
  keptUntil: undefined,
  pushing: false,
} satisfies Partial<Attempt>;

export const attemptFolds = {
  "attempt.queued": (target, { task: taskId, attempt: id, agent, route, at }) => {
    const { run } = target;
    const task = taskOf(target, taskId);
    const past = { after: workSoFar(target, task)?.id, landedBefore: target.branch.landed.length };
    const attempt = { ...untried, ...past, id, task: taskId, agent, route, queuedAt: at };
    return {
      tasks: amend(target.tasks, taskId, { phase: "attempting", attempt: id, passes: task.passes + 1 }),
      attempts: { ...target.attempts, [id]: attempt },
      run: run.status === "running" && !task.followUp?.probe ? { ...run, attemptsMade: run.attemptsMade + 1 } : run,
    };
  },

  "routes.surveyed": (_, { unserved }) => ({ unserved }),

  "attempt.delayed": (target, { attempt }) => change(target, attempt, { delayed: true }),

  "attempt.admitted": (target, { attempt, at }) => ({
    ...change(target, attempt, { admittedAt: at, measuredAt: at }),
    unserved: target.unserved.filter((route) => route !== attemptOf(target, attempt).route),
  }),

  // A new prompt is made from the state at this receipt, so it holds every steer so far.
  "attempt.started": (target, { attempt: id, base, model, resumed, planned }) => {
    const attempt = attemptOf(target, id);
    const heard = resumed ? attempt.heard : steersFor(target, attempt).map((steer) => steer.id);
    return change(target, id, { base, model, heard, starts: attempt.starts + (planned ? 0 : 1) });
  },

  "attempt.measured": (target, { attempt, usage, at }) => change(target, attempt, { usage, measuredAt: at }),

  "attempt.cancelled": (target, { attempt }) => change(target, attempt, { cancelled: true }),

  "attempt.finished": (target, receipt) => end(target, receipt, { kind: "finished", result: receipt.result }),

  "attempt.reported": (target, receipt) => end(target, receipt, { kind: "reported", report: receipt.report }),

  "connecting.started": () => ({}),
  "connecting.succeeded": () => ({}),
  "connecting.failed": () => ({}),

  "attempt.failed": (target, receipt) => end(target, receipt, { kind: "failed", problem: receipt.problem }),

  "attempt.aborted": (target, receipt) => end(target, receipt, { kind: "aborted" }),
} satisfies Partial<Folds>;

function change(target: Target, attempt: string, fields: Partial<Attempt>): Partial<Target> {
  return { attempts: amend(target.attempts, attempt, fields) };
}

function end(
  target: Target,
  receipt: Receipt<"attempt.finished" | "attempt.reported" | "attempt.failed" | "attempt.aborted">,
  ending: Ending,
): Partial<Target> {
  const { attempt, usage, refusedHosts, keptUntil, at } = receipt;
  return {
    tasks: amend(target.tasks, attemptOf(target, attempt).task, { phase: "pending" }),
    ...change(target, attempt, { ending, change: receipt.change, usage, refusedHosts, keptUntil, endedAt: at }),
  };
}
