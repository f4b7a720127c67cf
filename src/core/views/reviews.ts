import type { Answers } from "../feedback.ts";
import { gateOf } from "../gate.ts";
import { deliveredResult, latestAttempt, tasksOf } from "../lookup.ts";
import type { Target, Task } from "../state.ts";
import type { Surface } from "../surface.ts";

/** The answers to each review that has been worked on. They are written once, and then leave the view. */
export function reviewAnswers(target: Target): Surface[] {
  const { run, pullRequest, shown } = target;
  if (run.status !== "running") return [];
  return tasksOf(target)
    .flatMap((task) => {
      const answers = task.followUp?.answers;
      return answers && answers.pullRequest === pullRequest?.number ? answer(target, task, answers) : [];
    })
    .filter(({ key }) => shown[key]?.fingerprint === undefined);
}

function answer(target: Target, task: Task, { pullRequest, threads, reviewers }: Answers): Surface[] {
  const result = deliveredResult(target, task);
  if (!result) return [];
  const commit = latestAttempt(target, task)?.change?.paths ? target.branch.head : null;

  const surfaces = threads.map((thread): Surface => {
    const text = result.replies?.find((reply) => reply.thread === thread)?.text ?? "";
    const body = { template: "thread-reply", values: { text, commit } };
    return { kind: "thread-reply", key: `thread:${task.id}:${thread}`, pullRequest, thread, body };
  });
  const body = { template: "review-answer", values: { summary: result.summary, commit } };
  surfaces.push({ kind: "comment", key: `answer:${task.id}`, issue: pullRequest, body });
  if (reviewers.length === 0 || gateOf(target).is !== "open") return surfaces;
  return [...surfaces, { kind: "review-request", key: `review-request:${task.id}`, pullRequest, reviewers }];
}
