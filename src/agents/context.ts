import type { Ref } from "../core/blockers.ts";
import { blockersOf, graphOf } from "../core/graph.ts";
import { deliveredResult, titleOf, titleOfTask } from "../core/lookup.ts";
import { explain } from "../core/problem.ts";
import type { Comment } from "../core/snapshot.ts";
import { tasksThatAre } from "../core/standing.ts";
import type { FollowUp, Target, Task } from "../core/state.ts";
import { lineageOf } from "../core/tree.ts";
import { withoutHidden } from "../text/hidden.ts";
import { withoutInvisible } from "../text/invisible.ts";
import { render } from "../text/render.ts";

export interface IssueRead {
  number: number;
  title: string;
  body: string;
  comments: Comment[];
}

/** How many characters the earlier tasks' hand-overs share. */
const handoffsRoom = 40_000;

/** What a prompt says of its task, and of the work around it. */
export function contextOf(target: Target, task: Task): object {
  const { issue, followUp, feedback } = task;
  const finished = tasksThatAre(target, "done").map((done) => handoffOf(target, done));
  return {
    issue: textOf(target, issue),
    followUp: followUp ? { title: followUp.title, brief: briefOf(followUp) } : null,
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

/** An issue as a writer approved it and as its readers see it. */
export function textOf({ issues }: Target, number: number): IssueRead {
  return asRead(number, issues[number]?.text, issues[number]?.comments);
}

export function asRead(number: number, text?: { title: string; body: string }, comments: Comment[] = []): IssueRead {
  return {
    number,
    title: withoutInvisible(text?.title ?? ""),
    body: withoutHidden(text?.body ?? ""),
    comments: comments.map((comment) => ({ ...comment, body: withoutHidden(comment.body) })),
  };
}

/** Each text of a review is cleaned by itself, so that what one leaves open cannot hide or shield the next. */
function briefOf({ kind, brief }: FollowUp): string {
  if (kind !== "review") return render(brief);
  const values = JSON.parse(JSON.stringify(brief.values), (key, value) =>
    key === "body" && typeof value === "string" ? withoutHidden(value) : value,
  );
  return render({ ...brief, values });
}

function handoffOf(target: Target, task: Task): object {
  const result = deliveredResult(target, task);
  return {
    name: `${task.followUp ? "" : `#${task.issue}, `}${withoutInvisible(titleOfTask(target, task))}`,
    handoff: result ? `${result.handoff}\n\n${result.summary}`.trim() : "It is on the branch. Read `git log`.",
  };
}

function outlineOf(target: Target, issue: number): object {
  const whose = target.issues[issue]?.outline?.forHuman ? "a person's" : "an agent's";
  return { issue, title: withoutInvisible(titleOf(target, issue)), whose, after: blockersOf(target, issue) };
}
