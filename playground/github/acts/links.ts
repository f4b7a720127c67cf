import type { Act } from "../hub.ts";
import { repositoryShape } from "../shapes/accounts.ts";
import { issueShape } from "../shapes/issues.ts";
import type { Issue } from "../state/records.ts";
import { invalid, type Refusal } from "../state/refusal.ts";
import { announce } from "../webhooks/announce.ts";
import { record } from "./issues.ts";
import { without } from "./triage.ts";

const mostSubIssues = 100;
const mostLevels = 8;
const mostDependencies = 50;

type Change = "added" | "removed";

export function addSubIssue(act: Act, parent: Issue, child: Issue, replaceParent: boolean): void {
  const above = lineage(parent);
  if (parent.pull || child.pull) throw badLink("Sub issue may only be an issue");
  if (above.includes(child)) throw badLink("Sub issue may not create a circular dependency");
  if (child.parent === parent) throw badLink("Issue may not contain duplicate sub-issues");
  if (child.parent && !replaceParent) throw badLink("Sub issue may only have one parent");
  if (parent.subIssues.length >= mostSubIssues) throw badLink("Parent cannot have more than 100 sub-issues");
  if (above.length + height(child) > mostLevels) throw badLink("Sub-issues cannot be nested more than 8 levels deep");

  if (child.parent) removeSubIssue(act, child.parent, child);
  child.parent = parent;
  parent.subIssues.push(child);
  noteSubIssue(act, parent, child, "added");
}

export function removeSubIssue(act: Act, parent: Issue, child: Issue): void {
  child.parent = null;
  parent.subIssues = without(parent.subIssues, [child]);
  noteSubIssue(act, parent, child, "removed");
}

/** Only a loop of one or two issues is refused, so the App must cope with longer ones. */
export function addBlocker(act: Act, blocked: Issue, blocker: Issue): void {
  if (blocked.pull || blocker.pull) throw badLink("Target issue may only be an issue");
  if (blocked === blocker || blocker.blockedBy.includes(blocked)) throw badLink("Dependency would create a cycle");
  if (blocked.blockedBy.includes(blocker)) throw badLink("Target issue has already been taken");
  if (Math.max(blocked.blockedBy.length, blocker.blocking.length) >= mostDependencies) {
    throw badLink("An issue cannot have more than 50 dependencies of one kind");
  }
  blocked.blockedBy.unshift(blocker);
  blocker.blocking.unshift(blocked);
  noteDependency(act, blocked, blocker, "added");
}

export function removeBlocker(act: Act, blocked: Issue, blocker: Issue): void {
  blocked.blockedBy = without(blocked.blockedBy, [blocker]);
  blocker.blocking = without(blocker.blocking, [blocked]);
  noteDependency(act, blocked, blocker, "removed");
}

function noteSubIssue(act: Act, parent: Issue, child: Issue, change: Change): void {
  record(act, parent, { event: `sub_issue_${change}`, subIssue: child });
  record(act, child, { event: `parent_issue_${change}`, parent });
  announceLink(act, "sub_issues", [
    { issue: parent, role: "parent_issue", action: `sub_issue_${change}` },
    { issue: child, role: "sub_issue", action: `parent_issue_${change}` },
  ]);
}

function noteDependency(act: Act, blocked: Issue, blocker: Issue, change: Change): void {
  announceLink(act, "issue_dependencies", [
    { issue: blocked, role: "blocked_issue", action: `blocked_by_${change}` },
    { issue: blocker, role: "blocking_issue", action: `blocking_${change}` },
  ]);
}

interface End {
  issue: Issue;
  role: string;
  action: string;
}

/** Each end of a link gets its own event, which names the other end's repository. */
function announceLink(act: Act, event: string, [one, other]: [End, End]): void {
  for (const [here, there] of [[one, other] as const, [other, one] as const]) {
    announce(act, here.issue.repository, event, {
      action: here.action,
      [here.role]: issueShape(act.hub, here.issue),
      [`${here.role}_id`]: here.issue.id,
      [there.role]: issueShape(act.hub, there.issue),
      [`${there.role}_id`]: there.issue.id,
      [`${there.role}_repo`]: repositoryShape(act.hub, there.issue.repository),
    });
  }
}

function lineage(issue: Issue): Issue[] {
  return issue.parent ? [issue, ...lineage(issue.parent)] : [issue];
}

function height(issue: Issue): number {
  return 1 + Math.max(0, ...issue.subIssues.map(height));
}

function badLink(message: string): Refusal {
  return invalid({ resource: "Issue", code: "custom", message });
}
