import { canSee, requirePermission } from "../access/caller.ts";
import { verdictOf } from "../rest/reviews.ts";
import { nodeId } from "../state/node-id.ts";
import type { CheckRun, Pull, Repository, Review, ReviewComment, Status } from "../state/records.ts";
import { byId, connection, type Paging } from "./connection.ts";
import type { Resolvers, Viewer } from "./context.ts";
import { writingFields } from "./issue.ts";

export function reviewsOf(viewer: Viewer, pull: Pull, args: Paging & { states?: string[] | null }): Resolvers {
  const reviews = pull.reviews.filter((review) => args.states?.includes(verdictOf(review)) ?? true);
  return connection(reviews, args, (review) => reviewNode(viewer, pull, review), byId);
}

/** The review or inline comment with this node id. */
export function findReviewNode(viewer: Viewer, id: string): Resolvers | undefined {
  for (const { pull, repository } of viewer.hub.store.issues.values()) {
    if (!pull || !canSee(viewer.caller, repository)) continue;
    const review = pull.reviews.find((one) => nodeId("PRR", one.id) === id);
    const comment = pull.reviewComments.find((one) => nodeId("PRRC", one.id) === id);
    if (review || comment) requirePermission(viewer.caller, repository, "pull_requests", "read");
    if (review) return reviewNode(viewer, pull, review);
    if (comment) return remarkNode(viewer, pull, comment);
  }
  return undefined;
}

function reviewNode(viewer: Viewer, pull: Pull, review: Review): Resolvers {
  return {
    ...writingFields(viewer, review),
    __typename: "PullRequestReview",
    id: nodeId("PRR", review.id),
    state: verdictOf(review),
    submittedAt: review.createdAt,
    comments: (paging: Paging) => {
      const comments = pull.reviewComments.filter((comment) => comment.review === review);
      return connection(comments, paging, (comment) => remarkNode(viewer, pull, comment), byId);
    },
  };
}

/** Here any later commit outdates a comment. On GitHub, only one that changes its line does. */
function remarkNode(viewer: Viewer, pull: Pull, comment: ReviewComment): Resolvers {
  const first = pull.reviewComments.find(({ id }) => id === comment.inReplyTo);
  return {
    ...writingFields(viewer, comment),
    __typename: "PullRequestReviewComment",
    id: nodeId("PRRC", comment.id),
    path: comment.path,
    line: comment.review.sha === pull.head.sha ? comment.line : null,
    originalLine: comment.line,
    replyTo: () => first && remarkNode(viewer, pull, first),
  };
}

/** Every check run, the superseded ones too, and the last status of each name. Null if there is neither. */
export function rollupNode(viewer: Viewer, repository: Repository, sha: string): Resolvers | null {
  const statuses = repository.statuses.filter((status) => status.sha === sha);
  const all = [
    ...repository.checkRuns.filter((run) => run.sha === sha),
    ...new Map(statuses.map((status) => [status.context, status])).values(),
  ];
  if (all.length === 0) return null;
  // A promise each, so that one that is hidden does not spoil the rest.
  async function present(item: CheckRun | Status): Promise<Resolvers> {
    requirePermission(viewer.caller, repository, "context" in item ? "statuses" : "checks", "read");
    return "context" in item ? statusNode(item) : checkRunNode(viewer, repository, item);
  }
  return { contexts: (paging: Paging) => connection(all, paging, present, byId) };
}

function checkRunNode(viewer: Viewer, repository: Repository, run: CheckRun): Resolvers {
  const { id, name, conclusion, app, workflow } = run;
  function workflowRun(): Resolvers {
    requirePermission(viewer.caller, repository, "actions", "read");
    return { event: "pull_request", workflow: { name: workflow } };
  }
  const checkSuite = { app: { databaseId: app.id, slug: app.slug }, workflowRun: workflow ? workflowRun : null };
  return { __typename: "CheckRun", databaseId: id, name, conclusion: conclusion?.toUpperCase(), checkSuite };
}

function statusNode({ context, state, description, targetUrl }: Status): Resolvers {
  return { __typename: "StatusContext", context, state: state.toUpperCase(), description, targetUrl };
}
