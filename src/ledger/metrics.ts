import type { Job as Queued } from "bullmq";
import { Counter, Histogram } from "prom-client";
import type { JobKind } from "../core/job.ts";
import { attemptOf, latestAttempt, taskOf } from "../core/lookup.ts";
import type { Receipt } from "../core/receipt.ts";
import type { Attempt, Target } from "../core/state.ts";
import { noUsage, type Usage } from "../core/usage.ts";

// Every label's values are a fixed few. None names a repository, an issue or a person.

const buckets: number[] = [0.1, 0.5, 1, 5, 15, 60, 300, 900, 1800, 3600, 7200];

const queueWait = new Histogram({
  name: "factory_queue_wait_seconds",
  help: "From when a job was due until a worker first took it.",
  labelNames: ["kind"],
  buckets,
});

const failures = new Counter({
  name: "factory_job_failures_total",
  help: "Jobs that failed, and whether for good.",
  labelNames: ["kind", "final"],
});

const phases = new Histogram({
  name: "factory_phase_seconds",
  help: "How long each phase of an attempt took.",
  labelNames: ["phase"],
  buckets,
});

const tokens = new Counter({
  name: "factory_tokens_total",
  help: "Model tokens. Input includes cached.",
  labelNames: ["spender", "kind"],
});

export function measureWait(kind: JobKind, { attemptsStarted, timestamp, opts }: Queued): void {
  if (attemptsStarted === 1) queueWait.observe({ kind }, seconds(timestamp + (opts.delay ?? 0), Date.now()));
}

export function countFailure(kind: JobKind, isFinal: boolean): void {
  failures.inc({ kind, final: String(isFinal) });
}

/** Only the process that appends a receipt measures it, so the sum over all processes counts each once. */
export function measureReceipts(before: Target | undefined, receipts: Receipt[], after: Target): void {
  for (const receipt of receipts) {
    const [phase, since] = phaseEndedBy(receipt, before, after) ?? [];
    if (phase && since) phases.observe({ phase }, seconds(since, receipt.at));

    if (!("usage" in receipt)) continue;
    // An attempt's receipts hold its total so far.
    if ("attempt" in receipt) countTokens("agent", receipt.usage, before?.attempts[receipt.attempt]?.usage);
    else countTokens("supervisor", receipt.usage);
  }
}

/** The phase, and when it began. That is 0 or undefined if it never did. */
function phaseEndedBy(receipt: Receipt, before: Target | undefined, after: Target): [string, number?] | undefined {
  switch (receipt.type) {
    case "attempt.admitted":
      // One that another worker takes over is admitted again.
      if (before?.attempts[receipt.attempt]?.admittedAt) return undefined;
      return ["waiting", attemptOf(after, receipt.attempt).queuedAt];
    case "attempt.started":
      return ["preparing", attemptOf(after, receipt.attempt).admittedAt];
    case "attempt.finished":
    case "attempt.reported":
    case "attempt.failed":
    case "attempt.aborted":
      return ["running", attemptOf(after, receipt.attempt).admittedAt];
    case "task.completed":
      return ["landing", before && landingOf(before, receipt.task)?.endedAt];
    default:
      return undefined;
  }
}

function landingOf(target: Target, task: string): Attempt | undefined {
  return target.tasks[task]?.phase === "landing" ? latestAttempt(target, taskOf(target, task)) : undefined;
}

function countTokens(spender: string, total: Usage, counted: Usage = noUsage): void {
  for (const kind of ["input", "cached", "output"] as const) {
    tokens.inc({ spender, kind }, Math.max(total[kind] - counted[kind], 0));
  }
}

/** Two hosts' clocks may differ. */
function seconds(from: number, to: number): number {
  return Math.max(to - from, 0) / 1000;
}
