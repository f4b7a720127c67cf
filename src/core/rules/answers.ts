import { heldTree } from "../approval.ts";
import type { CommandSeen } from "../command.ts";
import { tasksOf } from "../lookup.ts";
import type { Problem, ProblemCode } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Steer, Target } from "../state.ts";
import { isFor } from "../steers.ts";

const steerable: (ProblemCode | undefined)[] = ["agent_blocked", "no_change", "push_needs_workflows_permission"];

/** A writer's comment after the agent's question answers it. Only writers' comments are in the state. */
export function hearReplies(target: Target): Fact[] {
  return tasksOf(target)
    .filter(({ problem }) => problem?.code === "agent_blocked")
    .filter(({ issue, heldAfter }) => target.issues[issue]?.comments.some(({ id }) => id > heldAfter))
    .map(({ id }) => ({ type: "task.answered", task: id }));
}

/** A steer answers each task of its own that waits for a writer's word. */
export function answerBySteer(target: Target, steer: Steer): Fact[] {
  if (target.run.status !== "running") return [];
  return tasksOf(target)
    .filter((task) => steerable.includes(task.problem?.code) || heldTree(target, task))
    .filter((task) => isFor(target, steer, task))
    .map(({ id }) => ({ type: "task.answered", task: id }));
}

/** An approval is of one tree. It may go unnamed only if there is no other that the writer could have read. */
export function approve(target: Target, { author: by }: CommandSeen, text: string): Fact[] | Problem {
  const waiting =
    target.run.status === "running" ? tasksOf(target).flatMap((task) => heldTree(target, task) ?? []) : [];
  const named = /^[`'"<(]*([0-9a-f]{7,40})\b/i.exec(text)?.[1]?.toLowerCase();
  const [tree, second] = [...new Set(waiting)].filter((one) => one.startsWith(named ?? ""));
  if (!tree) return { code: "nothing_to_approve" };
  const rivals = Object.keys(target.trees).filter((other) => other !== tree && target.trees[other] === "held");
  return second || (!named && rivals.length > 0) ? { code: "approval_unclear" } : [{ type: "tree.approved", tree, by }];
}

/** To ask for a run, and not to approve, is to agree that it was a secret. */
export function returnSecrets(asked: Target): Fact[] {
  return tasksOf(asked).flatMap(({ id, problem }): Fact[] =>
    problem?.code === "secret_found" ? [{ type: "task.returned", task: id, problem }] : [],
  );
}

export function resumeParked(target: Target, now: number): Fact[] {
  return Object.values(target.tasks)
    .filter(({ parked }) => parked && (parked.until ?? 0) <= now)
    .map(({ id }) => ({ type: "task.resumed", task: id }));
}

export function resumeTimes(target: Target): number[] {
  return Object.values(target.tasks)
    .filter(({ followUp }) => followUp?.probe || target.run.status === "running")
    .flatMap(({ parked }) => parked?.until ?? []);
}
