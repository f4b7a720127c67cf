import { hasLabel, labels, sameName } from "../labels.ts";
import type { Fact } from "../receipt.ts";
import type { IssueEvent, Person, Snapshot } from "../snapshot.ts";
import type { Target, Watermark } from "../state.ts";

interface Trigger {
  operator: Person;
  askedAt: number;
}

/** The later of label and assignment, if it is a writer's act that is not yet accounted for. */
export function findTrigger({ issue, archived }: Snapshot, seen: Watermark): Trigger | undefined {
  const [assignee, ...others] = issue.assignees;
  if (archived || !issue.open || issue.hasParent || !hasLabel(issue.labels, labels.agent.name)) return undefined;
  if (!assignee?.writer || others.length > 0) return undefined;

  const later = issue.events.findLast(({ kind, subject }) =>
    sameName(subject, kind === "labelled" ? labels.agent.name : assignee.login),
  );
  if (!later?.byWriter || !isNew(later, seen)) return undefined;
  return { operator: { id: assignee.id, login: assignee.login }, askedAt: later.at };
}

export function start(target: Target, snapshot: Snapshot, watchingSince: number): Fact[] {
  const trigger = findTrigger(snapshot, target.seen);
  if (!trigger || trigger.askedAt < watchingSince || target.run.status === "merged") return [];
  return [{ type: "run.started", ...trigger }];
}

/** Every event is weighed once. That is what makes a stop final, and a repeated webhook harmless. */
export function markSeen(target: Target, { issue }: Snapshot): Fact[] {
  const last = issue.events.at(-1);
  if (!last || !isNew(last, target.seen)) return [];
  const ids = issue.events.filter(({ at }) => at === last.at).map(({ id }) => id);
  return [{ type: "events.seen", seen: { at: last.at, ids } }];
}

/** GitHub's reads can trail its writes. A snapshot that lacks an event which an earlier one had is such a read. */
export function isBehind({ issue }: Snapshot, seen: Watermark): boolean {
  if (issue.events.some((event) => isNew(event, seen))) return false;
  return seen.ids.some((id) => !issue.events.some((event) => event.id === id));
}

function isNew({ at, id }: IssueEvent, seen: Watermark): boolean {
  return at > seen.at || (at === seen.at && !seen.ids.includes(id));
}
