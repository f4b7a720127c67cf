import { branchOf } from "../address.ts";
import { labels } from "../labels.ts";
import { latestAttempt, resultOf, tasksOf, titleOf, usageOf } from "../lookup.ts";
import type { Target } from "../state.ts";
import type { Surface, Wording } from "../surface.ts";

export function pullRequestSurfaces(target: Target): Surface[] {
  const { run, base, branch, place, pullRequest } = target;
  const tasks = tasksOf(target);
  if (run.status !== "running" || !base || !branch.head) return [];
  if (!pullRequest && !tasks.some(({ phase }) => phase === "done")) return [];

  const draft: Surface = {
    kind: "pull-request",
    key: "pull-request",
    branch: branchOf(place.number),
    base: base.branch,
    title: titleOf(target, place.number),
    body: body(target),
  };
  if (!pullRequest) return [draft];
  return [
    draft,
    { kind: "label", key: "pull-request:label", pullRequest: pullRequest.number, name: labels.factory.name },
    {
      kind: "check",
      key: `check:${branch.head}`,
      name: "Factory",
      head: branch.head,
      conclusion: "neutral",
      title: "Not verified",
      summary: { template: "check", values: {} },
    },
    { kind: "readiness", key: "pull-request:readiness", pullRequest, ready: isComplete(target) },
  ];
}

export function isComplete(target: Target): boolean {
  return tasksOf(target).every(({ phase }) => phase === "done");
}

function body(target: Target): Wording {
  const tasks = tasksOf(target).map((task) => {
    const result = task.phase === "done" ? resultOf(latestAttempt(target, task)) : undefined;
    return { summary: result?.summary ?? null, proof: result?.completion.proof ?? [] };
  });
  return { template: "pull-request", values: { issue: target.place.number, tasks, usage: usageOf(target) } };
}
