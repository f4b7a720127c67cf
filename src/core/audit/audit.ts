import { evolve } from "../evolve.ts";
import { probeOf } from "../inquiry/inquiry.ts";
import type { ProblemCode } from "../problem.ts";
import type { Receipt } from "../receipt.ts";
import type { Attempt, Target } from "../state.ts";
import { addUsage, noUsage, type Usage } from "../usage.ts";
import { type Anomaly, anomaliesIn, type Recommendation, recommend } from "./anomalies.ts";
import { type Intervention, interventionsIn } from "./interventions.ts";
import { type Moment, timelineOf } from "./timeline.ts";

/** A target's whole life so far. It holds ids, numbers and codes, and none of people's or agents' words. */
export interface Audit {
  target: string;
  repository: string;
  issue: number;
  /** How many receipts it was rebuilt from. */
  head: number;
  runs: number;
  outcome: Target["run"]["status"];
  stoppedBy: ProblemCode | null;
  startedAt: number;
  endedAt: number;
  timeline: Moment[];
  attempts: AttemptAudit[];
  rework: Rework[];
  tokens: Usage & { total: number; supervisor: number };
  interventions: Intervention[];
  anomalies: Anomaly[];
  recommendations: Recommendation[];
}

interface AttemptAudit {
  id: string;
  task: string;
  /** The agent's own verdict, a problem's code, or `aborted`. */
  outcome: string;
  landed: boolean;
  waitedSeconds: number;
  seconds: number;
  tokens: number;
}

/** A task that took more than one attempt, or that repairs earlier work. */
interface Rework {
  task: string;
  attempts: number;
  tokens: number;
}

const repairs = ["finish", "merge", "review", "ci"];

/** Rebuilds a target from all its receipts, oldest first. */
export function auditOf(receipts: Receipt[]): Audit {
  const target = receipts.reduce<Target | undefined>(evolve, undefined);
  if (!target) throw new Error("A target with no receipts has no audit");
  const { id, place, version, runs, run, inquiries, foundAt } = target;
  const attempts = Object.values(target.attempts);
  const usage = [...attempts, ...inquiries].reduce((total, one) => addUsage(total, one.usage), noUsage);
  const anomalies = anomaliesIn(receipts);
  return {
    target: id,
    repository: place.repository,
    issue: place.number,
    head: version,
    runs,
    outcome: run.status,
    stoppedBy: run.status === "stopped" ? run.problem.code : null,
    startedAt: receipts.find(({ type }) => type === "run.started")?.at ?? foundAt,
    endedAt: receipts.findLast(({ type }) => type === "run.stopped" || type === "run.merged")?.at ?? foundAt,
    timeline: timelineOf(receipts),
    attempts: attempts.map((attempt) => attemptAudit(target, attempt)),
    rework: reworkOf(target),
    tokens: { ...usage, total: tokensOf([{ usage }]), supervisor: tokensOf(inquiries) },
    interventions: interventionsIn(receipts),
    anomalies,
    recommendations: recommend(anomalies),
  };
}

function attemptAudit({ branch }: Target, attempt: Attempt): AttemptAudit {
  const { id, task, queuedAt, endedAt = queuedAt } = attempt;
  const admittedAt = attempt.admittedAt || endedAt;
  return {
    id,
    task,
    outcome: outcomeOf(attempt),
    landed: branch.landed.includes(id),
    waitedSeconds: secondsBetween(queuedAt, admittedAt),
    seconds: secondsBetween(admittedAt, endedAt),
    tokens: tokensOf([attempt]),
  };
}

function outcomeOf({ ending }: Attempt): string {
  if (ending?.kind === "finished") return ending.result.outcome;
  if (ending?.kind === "reported") return ending.report.status;
  return ending?.kind === "failed" ? ending.problem.code : "aborted";
}

function reworkOf(target: Target): Rework[] {
  const delivering = Object.values(target.attempts).filter((attempt) => !probeOf(target, attempt));
  return [...new Set(delivering.map(({ task }) => task))].flatMap((task) => {
    const isRepair = repairs.includes(target.tasks[task]?.followUp?.kind ?? "");
    const again = delivering.filter((attempt) => attempt.task === task).slice(isRepair ? 0 : 1);
    return again.length > 0 ? [{ task, attempts: again.length, tokens: tokensOf(again) }] : [];
  });
}

function tokensOf(spenders: { usage: Usage }[]): number {
  return spenders.reduce((total, { usage }) => total + usage.input + usage.output, 0);
}

function secondsBetween(from: number, to: number): number {
  return Math.max(0, Math.round((to - from) / 1000));
}
