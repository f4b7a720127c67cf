import { type Address, targetId } from "../../core/address.ts";
import { hasLabel } from "../../core/labels.ts";
import type { Target } from "../../core/state.ts";
import { wholeSecond } from "../../core/whole-second.ts";
import { type ListedComment, listChangedIssues, listRecentComments, readLastEvents } from "../../github/changes.ts";
import type { Installed } from "../../github/installations.ts";
import type { Sighting } from "../../github/sighting.ts";
import { readParents } from "../../text/parent.ts";
import { hintComment, hintIssue, mayTrigger } from "../hint.ts";
import type { Services } from "../services.ts";

/** A comment moves its issue's time of change to within this of its own. */
const stampedWithinMs = 2000;

/** Hints at the changed issues and new comments, except those that a webhook told of or that Factory made itself. */
export async function followIssues(services: Services, here: Installed, since: number): Promise<void> {
  const { github, watches } = services;
  const { installationId, repositoryId, repositoryNodeId } = here;
  const at = (number: number): Address => ({ installationId, repositoryId, repositoryNodeId, number });
  const changed = await listChangedIssues(github, here, since);
  const comments = await listRecentComments(github, here, since);

  const unheard: ListedComment[] = [];
  for (const comment of comments) {
    // An older one is listed for its edit, which gives no command. A new one counts as it stands, edited or not.
    const isNew = comment.createdAt >= wholeSecond(since);
    if (isNew && !comment.byBot && !(await watches.hasHeardComment(comment.nodeId))) unheard.push(comment);
  }

  const news: Sighting[] = [];
  const quiet = new Map<Sighting, Target>();
  for (const issue of changed) {
    const address = at(issue.number);
    const heard = !unheard.some(isOn(issue)) && (await wasHeard(services, address, issue, comments));
    const target = heard ? await services.ledger.read(targetId(address)).catch(() => undefined) : undefined;
    if (!heard || (await isUnanswered(services, address, issue, target))) news.push(issue);
    else if (target && issue.open) quiet.set(issue, target);
  }
  news.push(...(await withUnseenEvents(services, here, quiet)));

  // Together, so that many sub-issues of one target ask for one snapshot.
  await Promise.all(news.map((issue) => hintIssue(services, at(issue.number), issue)));
  for (const comment of unheard) await hintComment(services, at(comment.number), comment);
}

function isOn(issue: Sighting): (comment: ListedComment) => boolean {
  return ({ number }) => number === issue.number;
}

/** It looks as it did when it was last heard of, and only a bot's comment can have touched it since. */
async function wasHeard(
  { watches }: Services,
  address: Address,
  issue: Sighting,
  comments: ListedComment[],
): Promise<boolean> {
  const last = await watches.lastHeard(targetId(address));
  const own = comments.filter(isOn(issue));
  if (last?.looks !== issue.looks || own.some(({ byBot, edited }) => edited && !byBot)) return false;
  const explains = ({ byBot, createdAt, updatedAt }: ListedComment): boolean =>
    byBot && [createdAt, updatedAt].some((at) => Math.abs(at - issue.updatedAt) <= stampedWithinMs);
  return last.updatedAt === issue.updatedAt || own.some(explains);
}

/** The snapshot that a webhook brought can trail it, and a stray's webhook may have been one of a flood. */
async function isUnanswered(
  services: Services,
  address: Address,
  issue: Sighting,
  target: Target | undefined,
): Promise<boolean> {
  if (issue.open && !issue.hasParent && readParents(issue.body, issue.url).length > 0) return true;
  if (!target) return mayTrigger(services, address, issue);
  const { run, settings } = target;
  if (run.status !== "running") return false;
  const labelled = run.planned || hasLabel(issue.labels, settings.labels.agent);
  const assigned = issue.assignees === 1 || (issue.assignees === 0 && run.unassigned);
  return !(issue.open && labelled && assigned);
}

/** To take the label off and put it back is a trigger, and leaves the issue looking as it did. */
async function withUnseenEvents(
  { github }: Services,
  { installationId }: Installed,
  quiet: Map<Sighting, Target>,
): Promise<Sighting[]> {
  const issues = [...quiet.keys()];
  const ids = issues.map(({ nodeId }) => nodeId);
  const events = await readLastEvents(await github.installation(installationId), ids);
  return issues.filter((issue, at) => {
    const event = events[at];
    return event !== undefined && !quiet.get(issue)?.seen.ids.includes(event);
  });
}
