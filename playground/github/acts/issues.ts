import type { Act } from "../hub.ts";
import type { Happening, Issue, Repository, StateReason } from "../state/records.ts";
import { announceIssue } from "../webhooks/announce.ts";
import { noteMentions } from "./mentions.ts";
import { rewrite, write } from "./writing.ts";

/** Gives it the next number. The caller announces it, once it is whole. */
export function addIssue(act: Act, repository: Repository, title: string, body: string): Issue {
  const issue: Issue = {
    ...write(act, body),
    repository,
    number: repository.issues.length + 1,
    title,
    state: "open",
    stateReason: null,
    closedAt: null,
    labels: [],
    assignees: [],
    comments: [],
    timeline: [],
    mentions: [],
    parent: null,
    subIssues: [],
    blockedBy: [],
    blocking: [],
  };
  repository.issues.push(issue);
  act.hub.store.issues.set(issue.id, issue);
  noteMentions(act, issue);
  return issue;
}

export function record({ hub, actor }: Act, issue: Issue, happening: Happening): void {
  issue.updatedAt = hub.clock.timestamp();
  issue.timeline.push({ ...happening, id: hub.store.nextId(), actor, createdAt: issue.updatedAt });
}

export function editIssue(act: Act, issue: Issue, edit: { title?: string; body?: string | null }): void {
  const { title = issue.title, body } = edit;
  const from = issue.title;
  const bodyChange = rewrite(act, issue, body === null ? "" : body);
  if (bodyChange) noteMentions(act, issue);
  const titleChange = title === from ? undefined : { title: { from } };
  if (titleChange) {
    issue.title = title;
    record(act, issue, { event: "renamed", from, to: title });
  }
  if (bodyChange || titleChange) announceIssue(act, issue, "edited", { changes: { ...bodyChange, ...titleChange } });
}

export function setState(act: Act, issue: Issue, state: Issue["state"], reason?: StateReason | null): void {
  if (issue.state === state) return;
  const event = state === "closed" ? "closed" : "reopened";
  const stateReason = state === "closed" ? (reason ?? "completed") : "reopened";
  issue.state = state;
  issue.stateReason = issue.pull ? null : stateReason;
  issue.closedAt = state === "closed" ? act.hub.clock.timestamp() : null;
  record(act, issue, { event, stateReason: issue.stateReason });
  announceIssue(act, issue, event);
}

const closingKeyword = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+\/[\w.-]+)?#(\d+)\b/gi;

/** Acts on each "Closes #1" in text that has reached the default branch. */
export function closeMentioned(act: Act, repository: Repository, text: string): void {
  for (const [, elsewhere, number] of text.matchAll(closingKeyword)) {
    const home = elsewhere ? act.hub.store.repository(elsewhere) : repository;
    const issue = home?.issues[Number(number) - 1];
    if (issue && !issue.pull) setState(act, issue, "closed");
  }
}
