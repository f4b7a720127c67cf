import { hasPlan } from "../inquiry/plan.ts";
import { hasLabel, sameName } from "../labels.ts";
import type { ProblemCode } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import { defaultSettings } from "../settings.ts";
import type { Intake, IssueEvent, Person, Snapshot } from "../snapshot.ts";
import type { Target, Watermark } from "../state.ts";

interface Trigger {
  operator: Person;
  askedAt: number;
}

/** GitHub's reads catch up well within this. An event that is missing for longer was deleted, as with its label. */
const longestLagMs = 30_000;

/** A mistake in the settings must not change which label counts, or nobody would hear of the mistake. */
export function intakeOf({ settings, lastValid }: Snapshot): Intake {
  return "settings" in settings ? settings.settings : (lastValid ?? defaultSettings);
}

/** After a plan, asking is enough: it stands in for the label and for the assignment. */
export type Asker = Person & { planned: boolean };

/** The writer whose `/factory run` stands in for the labelling of an unassigned issue. */
export function askerOf(target: Target): Asker | undefined {
  const { run, request } = target;
  if (run.status === "running" && (run.unassigned || run.planned)) return { ...run.operator, planned: run.planned };
  return request?.via === "comment" ? { ...request.by, planned: hasPlan(target) } : undefined;
}

/** Whose the issue is: its sole assignee's, or with none its labeller's or else its asker's, if the settings allow. */
export function holderOf(snapshot: Snapshot, asker?: Asker): (Person & { writer: boolean }) | undefined {
  const { assignees, events } = snapshot.issue;
  const { labels, implementUnassigned } = intakeOf(snapshot);
  if (assignees.length === 1) return assignees[0];
  if (assignees.length === 0 && asker?.planned) return { ...asker, writer: true };
  if (assignees.length > 1 || !implementUnassigned) return undefined;
  const labelling = events.findLast(({ kind, subject }) => kind === "labelled" && sameName(subject, labels.agent));
  if (asker && !labelling?.byWriter) return { ...asker, writer: true };
  return labelling?.actor && { ...labelling.actor, writer: labelling.byWriter };
}

export function obstacleToRun(snapshot: Snapshot, asker?: Asker): ProblemCode | undefined {
  const { issue, archived } = snapshot;
  if (archived) return "repository_archived";
  if (snapshot.disabled) return "repository_disabled";
  if (issue.state !== "open") return "needs_open_issue";
  if (issue.hasParent) return "issue_adopted";
  if (!asker?.planned && !hasLabel(issue.labels, intakeOf(snapshot).labels.agent)) return "needs_label";
  return holderOf(snapshot, asker)?.writer ? undefined : "needs_operator";
}

/** Whom a run would be for, if the issue is in a state to have one. */
export function operatorOf(snapshot: Snapshot, asker?: Asker): Person | undefined {
  const holder = holderOf(snapshot, asker);
  return holder && !obstacleToRun(snapshot, asker) ? { id: holder.id, login: holder.login } : undefined;
}

/** The events that bear on this operator's run and are not yet accounted for, oldest first. */
export function newEvents(snapshot: Snapshot, operator: Person, seen: Watermark): IssueEvent[] {
  const subjects = { labelled: intakeOf(snapshot).labels.agent, assigned: operator.login, closed: "" };
  return snapshot.issue.events.filter((event) => isNew(event, seen) && sameName(event.subject, subjects[event.kind]));
}

/** The later of label and assignment, if it is a writer's act that is not yet accounted for. */
export function findTrigger(snapshot: Snapshot, seen: Watermark): Trigger | undefined {
  const operator = operatorOf(snapshot);
  const later = operator && newEvents(snapshot, operator, seen).at(-1);
  return operator && later?.byWriter && later.kind !== "closed" ? { operator, askedAt: later.at } : undefined;
}

export function start(target: Target, snapshot: Snapshot, watchingSince: number): Fact[] {
  const trigger = findTrigger(snapshot, target.seen);
  const earliest = Math.max(watchingSince, target.abortedAt, lastClosing(snapshot));
  if (!trigger || trigger.askedAt < earliest || target.run.status === "merged") return [];
  return [{ type: "run.started", ...trigger }];
}

/** When the issue or a pull request of its was last closed. An asking can be handled late, and must not undo that. */
export function lastClosing({ issue, pullRequests }: Snapshot): number {
  const ofIssue = issue.events.findLast(({ kind }) => kind === "closed")?.at ?? 0;
  return Math.max(ofIssue, ...pullRequests.map(({ closedAt = 0 }) => closedAt));
}

/** Every event is weighed once. That is what makes a stop final, and a repeated webhook harmless. */
export function markSeen(target: Target, { issue }: Snapshot, watchingSince: number): Fact[] {
  const last = issue.events.at(-1);
  if (!last || !isNew(last, target.seen)) return [];
  // Its own webhook may yet come, and show that the App was there at the time.
  if (target.run.status === "new" && last.at < watchingSince) return [];
  const ids = issue.events.filter(({ at }) => at === last.at).map(({ id }) => id);
  return [{ type: "events.seen", seen: { at: last.at, ids } }];
}

/** GitHub's reads can trail its writes. A snapshot that lacks an event which an earlier one had is such a read. */
export function isBehind({ seen, seenAt }: Target, { issue }: Snapshot, now: number): boolean {
  if (now - seenAt > longestLagMs || issue.events.some((event) => isNew(event, seen))) return false;
  return seen.ids.some((id) => !issue.events.some((event) => event.id === id));
}

function isNew({ at, id }: IssueEvent, seen: Watermark): boolean {
  return at > seen.at || (at === seen.at && !seen.ids.includes(id));
}
