import type { Ref } from "../core/blockers.ts";
import { blockersOf, graphOf } from "../core/graph.ts";
import { deliveredResult, titleOf, titleOfTask } from "../core/lookup.ts";
import { explain } from "../core/problem.ts";
import { tasksThatAre } from "../core/standing.ts";
import type { Target, Task } from "../core/state.ts";
import { lineageOf } from "../core/tree.ts";
import { render } from "../text/render.ts";

/** How many characters the earlier tasks' hand-overs share. */
const handoffsRoom = 40_000;

/** What a prompt says of its task, and of the work around it. */
export function contextOf(target: Target, task: Task): object {
  const { issue, followUp, feedback } = task;
  const finished = tasksThatAre(target, "done").map((done) => handoffOf(target, done));
  return {
    issue: textOf(target, issue),
    followUp: followUp ? { title: followUp.title, brief: render(followUp.brief) } : null,
    parents: lineageOf(target, issue)
      .slice(followUp ? 0 : 1)
      .toReversed()
      .map((parent) => textOf(target, parent)),
    blockers: followUp ? [] : foundationsOf(target, issue),
    finished,
    handoffRoom: Math.floor(handoffsRoom / Math.max(finished.length, 5)),
    later: tasksThatAre(target, "ready", "waiting", "human", "hand-off", "held")
      .filter((other) => other.id !== task.id && !other.followUp && target.issues[other.issue]?.text)
      .map((other) => outlineOf(target, other.issue)),
    feedback: feedback ? { cause: explain(feedback.code).cause, detail: feedback.detail ?? "" } : null,
  };
}

/** The declared blockers, but for those that a writer chose to go on without. */
function foundationsOf(target: Target, issue: number): Ref[] {
  const needs = graphOf(target).get(issue) ?? [];
  const declared = needs.filter(({ ref, declaredBy }) => declaredBy && !target.waived.includes(ref));
  return [...new Set(declared.map(({ ref }) => ref))];
}

function textOf({ issues }: Target, number: number): object {
  return { number, title: "", body: "", ...issues[number]?.text, comments: issues[number]?.comments ?? [] };
}

function handoffOf(target: Target, task: Task): object {
  const result = deliveredResult(target, task);
  return {
    name: `${task.followUp ? "" : `#${task.issue}, `}${titleOfTask(target, task)}`,
    handoff: result ? `${result.handoff}\n\n${result.summary}`.trim() : "It is on the branch. Read `git log`.",
  };
}

function outlineOf(target: Target, issue: number): object {
  const whose = target.issues[issue]?.outline?.forHuman ? "a person's" : "an agent's";
  return { issue, title: titleOf(target, issue), whose, after: blockersOf(target, issue) };
}
