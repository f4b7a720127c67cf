import { hasLabel } from "../labels.ts";
import type { ProblemCode } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { PullRequestSeen, Snapshot } from "../snapshot.ts";
import type { Running, Target, Watermark } from "../state.ts";
import { type Asker, askerOf, holderOf, intakeOf, newEvents } from "./trigger.ts";

/** What people did on GitHub that stops or ends a run. */
export function stop(target: Target, snapshot: Snapshot): Fact[] {
  const { run } = target;
  if (run.status === "merged") return [];

  const closed = endingOf(target, snapshot.pullRequests);
  if (closed?.state === "merged") return [{ type: "run.merged", pullRequest: closed.number }];

  const facts: Fact[] = closed ? [{ type: "pull_request.closed", pullRequest: closed.number }] : [];
  if (run.status !== "running") return facts;

  const code = closed
    ? "pull_request_closed"
    : (reasonToStop(run, snapshot, askerOf(target)) ?? missedStop(run, snapshot, target.seen));
  return code ? [...facts, { type: "run.stopped", problem: { code } }] : facts;
}

/** A pull request from the branch that was merged, or else the target's own if it was closed. */
export function endingOf({ pullRequest, run }: Target, seen: PullRequestSeen[]): PullRequestSeen | undefined {
  // One can be closed before any receipt tells of its opening.
  const isOwn = ({ number, closedAt = 0 }: PullRequestSeen): boolean =>
    pullRequest ? number === pullRequest.number : run.status === "running" && closedAt > run.askedAt;
  return seen.find(({ state }) => state === "merged") ?? seen.find((one) => one.state === "closed" && isOwn(one));
}

function reasonToStop({ operator }: Running, snapshot: Snapshot, asker: Asker | undefined): ProblemCode | undefined {
  const { issue, archived } = snapshot;
  if (archived) return "repository_archived";
  if (snapshot.disabled) return "repository_disabled";
  if (issue.state !== "open") return "issue_closed";
  if (issue.hasParent) return "issue_adopted";
  if (!asker?.planned && !hasLabel(issue.labels, intakeOf(snapshot).labels.agent)) return "label_removed";
  if (holderOf(snapshot, asker)?.id !== operator.id) return "operator_changed";
  return undefined;
}

const undone = { labelled: "label_removed", assigned: "operator_changed", closed: "issue_closed" } as const;

/** A stop that was undone between two snapshots still counts, unless it was a writer who asked for the run again. */
function missedStop({ operator }: Running, snapshot: Snapshot, seen: Watermark): ProblemCode | undefined {
  const last = newEvents(snapshot, operator, seen).at(-1);
  return last && (last.kind === "closed" || !last.byWriter) ? undone[last.kind] : undefined;
}
