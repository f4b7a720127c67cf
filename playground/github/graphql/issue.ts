import { accountOf, canSee, requirePermission } from "../access/caller.ts";
import { commentWebUrl, issueWebUrl, progress } from "../shapes/issues.ts";
import { commentNodeId, issueNodeId } from "../state/node-id.ts";
import type { Comment, Issue, Pull, Repository, Writing } from "../state/records.ts";
import { actorNode, labelNode } from "./actors.ts";
import { byId, connection, type Paging } from "./connection.ts";
import type { Resolvers, Viewer } from "./context.ts";
import { reviewsOf } from "./feedback.ts";
import { refNode } from "./git-objects.ts";
import { repositoryNode } from "./repository.ts";
import { type TimelineArguments, timelineItems } from "./timeline.ts";

/** An Issue or a PullRequest. */
export function issueNode(viewer: Viewer, issue: Issue): Resolvers {
  requirePermission(viewer.caller, issue.repository, issue.pull ? "pull_requests" : "issues", "read");
  return {
    ...writingFields(viewer, issue),
    id: issueNodeId(issue),
    number: issue.number,
    url: issueWebUrl(viewer.hub, issue),
    title: issue.title,
    state: stateOf(issue),
    closed: issue.state === "closed",
    closedAt: issue.closedAt,
    repository: () => repositoryNode(viewer, issue.repository),
    labels: (paging: Paging) => connection(issue.labels, paging, labelNode),
    assignees: (paging: Paging) => connection(issue.assignees, paging, actorNode),
    comments: (paging: Paging) => connection(issue.comments, paging, (comment) => commentNode(viewer, comment), byId),
    timelineItems: (args: TimelineArguments) => timelineItems(viewer, issue, args),
    ...(issue.pull ? pullFields(viewer, issue.repository, issue.pull) : issueFields(viewer, issue)),
  };
}

export function stateOf(issue: Issue): string {
  return issue.pull?.merge ? "MERGED" : issue.state.toUpperCase();
}

/** An issue in a repository that the caller cannot see is left out. */
export function linkedNode(viewer: Viewer, issue: Issue | null): Resolvers | null {
  return issue && canSee(viewer.caller, issue.repository) ? issueNode(viewer, issue) : null;
}

export function commentNode(viewer: Viewer, comment: Comment): Resolvers {
  return {
    ...writingFields(viewer, comment),
    __typename: "IssueComment",
    id: commentNodeId(comment),
    url: commentWebUrl(viewer.hub, comment),
  };
}

export function writingFields(viewer: Viewer, writing: Writing): Resolvers {
  return {
    fullDatabaseId: String(writing.id),
    body: writing.body,
    // REST shows a deleted account as the user "ghost".
    author: writing.author.login === "ghost" ? null : actorNode(writing.author),
    editor: writing.editor && actorNode(writing.editor),
    createdAt: writing.createdAt,
    updatedAt: writing.updatedAt,
    lastEditedAt: writing.lastEditedAt,
    userContentEdits: (paging: Paging) =>
      connection(versionsOf(writing), paging, ({ at, by }) => ({ editedAt: at, editor: actorNode(by) })),
    viewerDidAuthor: writing.author === accountOf(viewer.caller),
  };
}

/** GitHub lists the original only once there is an edit. */
function versionsOf({ edits, createdAt, author }: Writing): Writing["edits"] {
  return edits.length > 0 ? [...edits, { at: createdAt, by: author }] : [];
}

function issueFields(viewer: Viewer, issue: Issue): Resolvers {
  const { total, completed, percent } = progress(issue);
  return {
    __typename: "Issue",
    stateReason: issue.stateReason?.toUpperCase() ?? null,
    parent: () => linkedNode(viewer, issue.parent),
    subIssues: (paging: Paging) => linked(viewer, issue.subIssues, paging),
    subIssuesSummary: { total, completed, percentCompleted: percent },
    blockedBy: (paging: Paging) => linked(viewer, issue.blockedBy, paging),
    blocking: (paging: Paging) => linked(viewer, issue.blocking, paging),
  };
}

function pullFields(viewer: Viewer, repository: Repository, pull: Pull): Resolvers {
  return {
    __typename: "PullRequest",
    fullDatabaseId: String(pull.id),
    isDraft: pull.draft,
    isCrossRepository: pull.head.ref.includes(":"),
    reviews: (paging: Paging) => reviewsOf(viewer, pull, paging),
    headRef: () => refNode(viewer, repository, `refs/heads/${pull.head.ref}`),
    headRefName: pull.head.ref.split(":").at(-1),
    headRefOid: pull.head.sha,
    baseRefName: pull.base.ref,
    baseRefOid: pull.base.sha,
    merged: pull.merge !== null,
    mergedAt: pull.merge?.at ?? null,
    mergedBy: pull.merge && actorNode(pull.merge.by),
  };
}

function linked(viewer: Viewer, issues: Issue[], paging: Paging): Resolvers {
  const visible = issues.filter((issue) => canSee(viewer.caller, issue.repository));
  return connection(visible, paging, (issue) => issueNode(viewer, issue));
}
