import type { Hub } from "../hub.ts";
import { commentNodeId, issueNodeId, nodeId } from "../state/node-id.ts";
import type { Comment, Issue, Label, Reaction, TimelineEvent } from "../state/records.ts";
import { accountShape, apiUrl, webUrl } from "./accounts.ts";
import type { Shape } from "./shape.ts";

export function issueWebUrl(hub: Hub, issue: Issue): string {
  return `${webUrl(hub, issue.repository)}/${issue.pull ? "pull" : "issues"}/${issue.number}`;
}

export function commentWebUrl(hub: Hub, comment: Comment): string {
  return `${issueWebUrl(hub, comment.issue)}#issuecomment-${comment.id}`;
}

function issueApiUrl(hub: Hub, issue: Issue): string {
  return `${apiUrl(hub, issue.repository)}/issues/${issue.number}`;
}

export function progress({ subIssues }: Issue): { total: number; completed: number; percent: number } {
  const total = subIssues.length;
  const completed = total - countOpen(subIssues);
  return { total, completed, percent: total && Math.floor((100 * completed) / total) };
}

function countOpen(issues: Issue[]): number {
  return issues.filter(({ state }) => state === "open").length;
}

export function labelShape(label: Label): Shape<"label"> {
  return { ...label, node_id: nodeId("LA", label.id), default: false };
}

export function issueShape(hub: Hub, issue: Issue): Shape<"issue"> {
  const assignees = issue.assignees.map((account) => accountShape(hub, account));
  const { total, completed, percent } = progress(issue);
  return {
    id: issue.id,
    node_id: issueNodeId(issue),
    number: issue.number,
    url: issueApiUrl(hub, issue),
    html_url: issueWebUrl(hub, issue),
    repository_url: apiUrl(hub, issue.repository),
    title: issue.title,
    body: issue.body || null,
    state: issue.state,
    state_reason: issue.stateReason,
    locked: false,
    user: accountShape(hub, issue.author),
    labels: issue.labels.map(labelShape),
    assignee: assignees[0] ?? null,
    assignees,
    comments: issue.comments.length,
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    closed_at: issue.closedAt,
    parent_issue_url: issue.parent && issueApiUrl(hub, issue.parent),
    sub_issues_summary: { total, completed, percent_completed: percent },
    issue_dependencies_summary: {
      blocked_by: countOpen(issue.blockedBy),
      blocking: countOpen(issue.blocking),
      total_blocked_by: issue.blockedBy.length,
      total_blocking: issue.blocking.length,
    },
    ...(issue.pull && {
      draft: issue.pull.draft,
      pull_request: {
        url: `${apiUrl(hub, issue.repository)}/pulls/${issue.number}`,
        html_url: issueWebUrl(hub, issue),
        merged_at: issue.pull.merge?.at ?? null,
      },
    }),
  };
}

export function commentShape(hub: Hub, comment: Comment): Shape<"issue-comment"> {
  return {
    id: comment.id,
    node_id: commentNodeId(comment),
    url: `${apiUrl(hub, comment.issue.repository)}/issues/comments/${comment.id}`,
    html_url: commentWebUrl(hub, comment),
    issue_url: issueApiUrl(hub, comment.issue),
    body: comment.body,
    user: accountShape(hub, comment.author),
    // Every membership is private here, so this tells a writer from nobody.
    author_association: "CONTRIBUTOR",
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}

export function reactionShape(hub: Hub, { id, content, author, createdAt }: Reaction): Shape<"reaction"> {
  return { id, node_id: nodeId("REA", id), content, user: accountShape(hub, author), created_at: createdAt };
}

export function eventShape(hub: Hub, item: TimelineEvent): Shape<"issue-event"> {
  return {
    id: item.id,
    node_id: nodeId("E", item.id),
    event: item.event,
    actor: accountShape(hub, item.actor),
    created_at: item.createdAt,
    ...("label" in item && { label: { name: item.label.name, color: item.label.color } }),
    ...("assignee" in item && { assignee: accountShape(hub, item.assignee) }),
    ...("from" in item && { rename: { from: item.from, to: item.to } }),
  };
}
