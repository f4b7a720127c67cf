import { fingerprint } from "../fingerprint.ts";
import { isOver, openInquiry, probesOf } from "../inquiry/inquiry.ts";
import { proofOfHead } from "../landing.ts";
import { latestAttempt, liveAttempts, tasksOf, usageOf } from "../lookup.ts";
import { explain } from "../problem.ts";
import { verdictOf } from "../proof.ts";
import { stageOf, troubles } from "../stage.ts";
import { standingOf, tasksThatAre } from "../standing.ts";
import type { Attempt, Target, Task } from "../state.ts";
import { wasDelivered } from "../steers.ts";
import type { Surface, Wording } from "../surface.ts";
import { explained, keptComputer, keptWork, operatorOf } from "./problems.ts";

const steersShown = 10;

export function statusComment(target: Target): Surface[] {
  if (target.run.status === "new") return [];
  const gist = fingerprint(newsOf(target));
  return [{ kind: "comment", key: "status", issue: target.place.number, body: statusWording(target), gist }];
}

export function statusWording(target: Target): Wording {
  const { input, output } = usageOf(target);
  const done = tasksThatAre(target, "done");
  const open = tasksThatAre(target, "ready", "waiting", "human", "hand-off", "held");
  const progress = {
    open: open.map((task) => progressOf(target, task)),
    done: done.filter(({ followUp }) => !followUp).length,
    total: [...done, ...open].filter(({ followUp }) => !followUp).length,
    tokens: input + output,
    inquiry: inquiryProgress(target),
  };
  return { template: "status", values: { ...newsOf(target), ...progress } };
}

/** What people should see at once. The rest is progress, which can wait. */
function newsOf(target: Target): object {
  const { run, pullRequest } = target;
  const stage = stageOf(target);
  const proof = proofOfHead(target);
  return {
    stage,
    verified: stage === "ready" && proof !== undefined && verdictOf(proof) === "passed",
    operator: operatorOf(target),
    pullRequest: pullRequest?.number ?? null,
    problem: run.status === "stopped" ? explained(run.problem) : null,
    kept: run.status === "stopped" ? tasksOf(target).flatMap((task) => keptWork(target, task) ?? []) : [],
    computers: run.status === "stopped" ? tasksOf(target).flatMap((task) => keptComputer(target, task) ?? []) : [],
    waiting: liveAttempts(target).some((attempt) => stepOf(attempt) === "in line"),
    troubles: stage === "held" ? [...new Set(troubles(target).map(({ problem }) => problem.code))] : [],
    parked: tasksOf(target).some(({ parked }) => parked),
    steers: target.steers.slice(-steersShown).map((steer) => ({
      author: steer.author,
      text: steer.text.slice(0, 200),
      delivered: wasDelivered(target, steer),
    })),
  };
}

function inquiryProgress(target: Target): object | null {
  const inquiry = openInquiry(target);
  if (!inquiry) return null;
  const probes = probesOf(target, inquiry);
  return { kind: inquiry.kind, by: inquiry.by, done: probes.filter(isOver).length, total: probes.length };
}

function progressOf(target: Target, task: Task): object {
  const { issue, followUp, phase, passes } = task;
  const name = { issue, followUp: followUp?.title ?? null };
  const standing = standingOf(target, task);
  const attempt = phase === "attempting" && standing.is !== "held" ? latestAttempt(target, task) : undefined;
  if (attempt) {
    const minutes = Math.floor((attempt.measuredAt - attempt.admittedAt) / 60_000);
    return { ...name, step: stepOf(attempt), passes, minutes };
  }
  if (standing.is === "waiting" && task.parked) {
    return { ...name, step: "parked", until: task.parked.until, cause: explain(task.parked.code).cause };
  }
  if (standing.is === "ready") return { ...name, step: phase === "landing" ? "checking" : "next" };
  if (standing.is === "held")
    return { ...name, step: "held", at: standing.at, cause: explain(standing.problem.code).cause };
  return { ...name, ...standing, step: standing.is };
}

function stepOf({ base, admittedAt, delayed }: Attempt): "in line" | "preparing" | "working" {
  if (base) return "working";
  return delayed && !admittedAt ? "in line" : "preparing";
}
