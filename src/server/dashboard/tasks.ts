import { graphOf } from "../../core/graph.ts";
import { isOver } from "../../core/inquiry/inquiry.ts";
import { latestAttempt, titleOfTask } from "../../core/lookup.ts";
import { standingOf } from "../../core/standing.ts";
import type { Target, Task } from "../../core/state.ts";
import { arrowsOf } from "../../core/views/picture.ts";
import type { Node } from "./drawing.ts";

interface TaskRow extends Node {
  /** `#12`, or the kind of a follow-up. */
  name: string;
  title: string;
  state: string;
  issue: number;
}

/** Every task: the issues', the follow-ups and the inquiries' probes. */
export function taskRows(target: Target): TaskRow[] {
  const graph = graphOf(target);
  const arrows = arrowsOf(graph) ?? [];
  return Object.values(target.tasks)
    .filter(({ followUp, issue }) => followUp || graph.has(issue))
    .map((task) => ({
      id: task.id,
      name: nameOf(task),
      title: titleOfTask(target, task),
      state: stateOf(target, task),
      issue: task.issue,
      after: task.followUp?.probe?.after ?? arrows.filter(({ to }) => `${to}` === task.id).map(({ from }) => `${from}`),
    }));
}

/** False when the graph has too many tasks or arrows to be read. */
export function isDrawable(target: Target, rows: TaskRow[]): boolean {
  const graph = graphOf(target);
  return rows.length > 0 && rows.length <= 60 && (graph.size < 2 || arrowsOf(graph) !== null);
}

export function nameOf({ followUp, issue }: Task): string {
  return followUp?.probe?.role ?? followUp?.kind ?? `#${issue}`;
}

function stateOf(target: Target, task: Task): string {
  const { status } = target.run;
  const probe = task.followUp?.probe;
  if (task.phase === "done" || (status === "merged" && !task.followUp)) return "done";
  if (probe && isOver(task)) return "failed";
  if (!probe && status !== "running") return "stopped";

  const standing = probe ? "ready" : standingOf(target, task).is;
  if (standing === "human") return "for a person";
  if (standing !== "ready") return standing;
  if (task.phase === "landing") return "checking";
  if (task.phase === "pending") return "waiting";
  return latestAttempt(target, task)?.admittedAt ? "working" : "queued";
}
