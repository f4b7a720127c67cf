import type { Fact } from "../receipt.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Target } from "../state.ts";
import { view } from "../view.ts";
import type { Rules, Ruling, Step } from "./rule.ts";

export const surfaceRules = {
  // Once a run has stopped, the view holds only the comments that say so.
  "write.intend": (target, { key }) =>
    view(target).some((surface) => surface.key === key) ? [{ type: "write.intended", key }] : "stopped",

  "write.done"(target, { key, id, fingerprint, gist, pullRequest }): Ruling {
    const shown: Step = { type: "surface.shown", key, id, fingerprint, gist };
    if (!pullRequest || pullRequest.number === target.pullRequest?.number) return [shown];
    return [{ type: "pull_request.opened", pullRequest }, shown];
  },

  "write.refuse": (_, { key, fingerprint, problem }) => [{ type: "surface.refused", key, fingerprint, problem }],
} satisfies Partial<Rules>;

/** Adopts what is already on GitHub, as it is after the loss of Redis, or when a person opened the pull request. */
export function findSurfaces(target: Target, { issue, subIssues, pullRequests }: Snapshot): Fact[] {
  // A sub-issue may have been a target once, and keeps the comments that it had then.
  const onSubIssues = subIssues.flatMap(({ number, comments }) =>
    comments.filter(({ marker }) => marker?.split(":")[1] === `${number}`),
  );
  const facts = [...issue.comments, ...onSubIssues]
    .toReversed()
    .flatMap(({ id, marker }): Fact[] =>
      marker && !target.shown[marker] ? [{ type: "surface.found", key: marker, id }] : [],
    );
  const open = pullRequests.find(({ state }) => state === "open");
  if (!open || target.pullRequest) return facts;
  return [...facts, { type: "pull_request.opened", pullRequest: { number: open.number, nodeId: open.nodeId } }];
}

/** A comment whose receipt was lost, and that has left the view since. With its id, it can be marked as past. */
export function findAbandoned(target: Target, { issue, subIssues }: Snapshot): Fact[] {
  const found = [issue, ...subIssues]
    .flatMap(({ comments }) => comments)
    .flatMap(({ id, marker: key = "" }): Fact<"surface.found">[] =>
      target.shown[key]?.unsure && !target.shown[key].id ? [{ type: "surface.found", key, id }] : [],
    );
  // One that is still in the view is found by its next write, which also removes a duplicate.
  const wanted = found.length > 0 ? view(target).map(({ key }) => key) : [];
  return found.filter(({ key }) => !wanted.includes(key));
}
