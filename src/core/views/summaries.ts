import { deliveredResult, tasksOf } from "../lookup.ts";
import type { Target, Task } from "../state.ts";
import type { Surface } from "../surface.ts";

/** No pull request's body has room for a longer summary. */
const longest = 16_000;
const partLength = 45_000;
const mostParts = 5;

/** A summary that the body must cut goes into comments. They are written once, and then leave the view. */
export function longSummaries(target: Target): Surface[] {
  const { run, pullRequest, shown } = target;
  if (run.status !== "running" || !pullRequest) return [];
  return tasksOf(target).flatMap((task) => {
    const summary = deliveredResult(target, task)?.summary ?? "";
    const parts = summary.length > longest ? Math.min(mostParts, Math.ceil(summary.length / partLength)) : 0;
    return Array.from({ length: parts }, (_, index) => index + 1).flatMap((part): Surface[] => {
      const key = keyOf(target, task, part);
      if (shown[key]?.fingerprint) return [];
      const body = {
        template: "summary-part",
        values: { issue: task.issue, part, parts, text: partOf(summary, part) },
      };
      return [{ kind: "comment", key, issue: pullRequest.number, body }];
    });
  });
}

export function summaryLink(target: Target, task: Task): string | null {
  const { place, pullRequest, shown } = target;
  const id = shown[keyOf(target, task, 1)]?.id;
  return id ? `${place.url}/pull/${pullRequest?.number}#issuecomment-${id}` : null;
}

function keyOf({ pullRequest }: Target, { attempt }: Task, part: number): string {
  return `summary:${pullRequest?.number}.${attempt}:${part}`;
}

function partOf(text: string, part: number): string {
  const boundary = (at: number): number => (/[\udc00-\udfff]/.test(text[at] ?? "") ? at + 1 : at);
  return text.slice(boundary((part - 1) * partLength), boundary(part * partLength));
}
