import type { Act } from "../hub.ts";
import { accountShape } from "../shapes/accounts.ts";
import { labelShape } from "../shapes/issues.ts";
import { type Account, findLabel, type Issue, type Label, type Repository } from "../state/records.ts";
import { announce, announceIssue } from "../webhooks/announce.ts";
import { record } from "./issues.ts";

const mostAssignees = 10;

export function createLabel(act: Act, repository: Repository, fields: Partial<Label> & { name: string }): Label {
  const label = { id: act.hub.store.nextId(), color: "ededed", description: null, ...fields };
  repository.labels.push(label);
  announce(act, repository, "label", { action: "created", label: labelShape(label) });
  return label;
}

/** A label that the repository lacks is made on the spot. */
export function labelsNamed(act: Act, repository: Repository, names: string[]): Label[] {
  const labels = names.map((name) => findLabel(repository.labels, name) ?? createLabel(act, repository, { name }));
  return [...new Set(labels)];
}

/** Those who cannot be assigned, bots among them, are dropped without a word. */
export function assignable({ hub }: Act, repository: Repository, logins: string[]): Account[] {
  const accounts = logins.flatMap((login) => hub.store.account(login) ?? []);
  return [...new Set(accounts)].filter((account) => account.type === "User" && repository.roles.has(account.login));
}

export function setLabels(act: Act, issue: Issue, wanted: Label[]): void {
  for (const label of without(issue.labels, wanted)) {
    issue.labels = without(issue.labels, [label]);
    noteLabel(act, issue, "unlabeled", label);
  }
  for (const label of without(wanted, issue.labels)) {
    issue.labels.push(label);
    noteLabel(act, issue, "labeled", label);
  }
}

export function setAssignees(act: Act, issue: Issue, wanted: Account[]): void {
  for (const assignee of without(issue.assignees, wanted)) {
    issue.assignees = without(issue.assignees, [assignee]);
    noteAssignee(act, issue, "unassigned", assignee);
  }
  for (const assignee of without(wanted, issue.assignees).slice(0, mostAssignees - issue.assignees.length)) {
    issue.assignees.push(assignee);
    noteAssignee(act, issue, "assigned", assignee);
  }
}

export function noteLabel(act: Act, issue: Issue, event: "labeled" | "unlabeled", label: Label): void {
  record(act, issue, { event, label });
  announceIssue(act, issue, event, { label: labelShape(label) });
}

export function noteAssignee(act: Act, issue: Issue, event: "assigned" | "unassigned", assignee: Account): void {
  record(act, issue, { event, assignee });
  announceIssue(act, issue, event, { assignee: accountShape(act.hub, assignee) });
}

export function without<T>(items: T[], unwanted: T[]): T[] {
  return [...new Set(items)].filter((item) => !unwanted.includes(item));
}
