import type { Hub } from "../hub.ts";
import { issueNodeId, nodeId } from "../state/node-id.ts";
import type { PullRequest, Review, ReviewComment } from "../state/records.ts";
import { accountShape, apiUrl, repositoryShape } from "./accounts.ts";
import { issueWebUrl, labelShape } from "./issues.ts";
import type { Shape } from "./shape.ts";

export function pullShape(hub: Hub, pullRequest: PullRequest): Shape<"pull-request"> {
  const { repository, number, pull } = pullRequest;
  const home = { repo: repositoryShape(hub, repository), user: accountShape(hub, repository.owner) };
  return {
    id: pull.id,
    node_id: issueNodeId(pullRequest),
    number,
    url: `${apiUrl(hub, repository)}/pulls/${number}`,
    html_url: issueWebUrl(hub, pullRequest),
    title: pullRequest.title,
    body: pullRequest.body || null,
    state: pullRequest.state,
    draft: pull.draft,
    user: accountShape(hub, pullRequest.author),
    labels: pullRequest.labels.map(labelShape),
    assignees: pullRequest.assignees.map((account) => accountShape(hub, account)),
    requested_reviewers: pull.requestedReviewers.map((account) => accountShape(hub, account)),
    head: forkedHead(hub, pullRequest) ?? {
      ...pull.head,
      ...home,
      label: `${repository.owner.login}:${pull.head.ref}`,
    },
    base: { ...pull.base, ...home, label: `${repository.owner.login}:${pull.base.ref}` },
    merged: pull.merge !== null,
    merged_at: pull.merge?.at ?? null,
    merged_by: pull.merge && accountShape(hub, pull.merge.by),
    merge_commit_sha: pull.merge?.sha ?? null,
    created_at: pullRequest.createdAt,
    updated_at: pullRequest.updatedAt,
    closed_at: pullRequest.closedAt,
  };
}

/** A head named `login:branch` is in that person's fork. */
function forkedHead(hub: Hub, { repository, pull }: PullRequest): Shape<"pull-request">["head"] {
  const [login = "", ref] = pull.head.ref.split(":");
  const owner = hub.store.account(login);
  if (!ref || !owner) return undefined;
  const repo = { ...repositoryShape(hub, { ...repository, id: repository.id + owner.id, owner }), fork: true };
  return { ref, sha: pull.head.sha, label: pull.head.ref, repo, user: accountShape(hub, owner) };
}

export function reviewShape(hub: Hub, review: Review): Shape<"pull-request-review"> {
  return {
    id: review.id,
    node_id: nodeId("PRR", review.id),
    user: accountShape(hub, review.author),
    body: review.body,
    state: review.state,
    commit_id: review.sha,
    submitted_at: review.createdAt,
  };
}

export function reviewCommentShape(hub: Hub, comment: ReviewComment): Shape<"pull-request-review-comment"> {
  return {
    id: comment.id,
    node_id: nodeId("PRRC", comment.id),
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment.inReplyTo,
    user: accountShape(hub, comment.author),
    body: comment.body,
    path: comment.path,
    line: comment.line,
    commit_id: comment.review.sha,
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}
