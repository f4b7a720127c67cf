import { accountOf, canSee, requireAuthorOrWriter, requirePermission } from "../access/caller.ts";
import { setDraft } from "../acts/pulls.ts";
import { timestamp } from "../state/clock.ts";
import { commentNodeId, databaseId, issueNodeId, repositoryNodeId } from "../state/node-id.ts";
import { isPullRequest } from "../state/records.ts";
import { actorNode } from "./actors.ts";
import { failure, type Resolvers, type Viewer } from "./context.ts";
import { findReviewNode } from "./feedback.ts";
import { commentNode, issueNode } from "./issue.ts";
import { repositoryNode } from "./repository.ts";

interface DraftChange {
  input: { pullRequestId: string; clientMutationId?: string };
}

export function root(viewer: Viewer, cost: number): Resolvers {
  const account = accountOf(viewer.caller);
  const { limit, used, remaining, resetsAt } = viewer.hub.rateLimits.graphql;
  return {
    viewer: { ...actorNode(account), login: account.login },
    rateLimit: { cost, limit, used, remaining, resetAt: timestamp(resetsAt) },
    node: ({ id }: { id: string }) => node(viewer, id),
    nodes: ({ ids }: { ids: string[] }) => {
      if (ids.length > 100) throw failure("ARGUMENT_LIMIT", "You may not provide more than 100 node ids.");
      // A promise each, so that one missing node does not spoil the rest.
      return ids.map(async (id) => node(viewer, id));
    },
    repository: ({ owner, name }: { owner: string; name: string }) => {
      const repository = viewer.hub.store.repository(`${owner}/${name}`);
      if (repository && canSee(viewer.caller, repository)) return repositoryNode(viewer, repository);
      throw failure("NOT_FOUND", `Could not resolve to a Repository with the name '${owner}/${name}'.`);
    },
    markPullRequestReadyForReview: (change: DraftChange) => changeDraft(viewer, change, false),
    convertPullRequestToDraft: (change: DraftChange) => changeDraft(viewer, change, true),
  };
}

function node(viewer: Viewer, id: string): Resolvers {
  const { store } = viewer.hub;
  const repository = store.repositories.find((candidate) => repositoryNodeId(candidate) === id);
  if (repository && canSee(viewer.caller, repository)) return repositoryNode(viewer, repository);

  const issue = store.issues.get(databaseId(id));
  if (issue && issueNodeId(issue) === id && canSee(viewer.caller, issue.repository)) return issueNode(viewer, issue);

  const comment = store.comments.get(databaseId(id));
  if (comment && commentNodeId(comment) === id && canSee(viewer.caller, comment.issue.repository)) {
    requirePermission(viewer.caller, comment.issue.repository, comment.issue.pull ? "pull_requests" : "issues", "read");
    return commentNode(viewer, comment);
  }

  const review = findReviewNode(viewer, id);
  if (review) return review;
  throw unknownNode(id);
}

function changeDraft(viewer: Viewer, { input }: DraftChange, draft: boolean): Resolvers {
  const { hub, caller } = viewer;
  const issue = hub.store.issues.get(databaseId(input.pullRequestId));
  if (!issue || !isPullRequest(issue) || !canSee(caller, issue.repository)) throw unknownNode(input.pullRequestId);

  const actor = accountOf(caller);
  requirePermission(caller, issue.repository, "pull_requests", "write");
  requirePermission(caller, issue.repository, "contents", "write");
  requireAuthorOrWriter(actor, issue.repository, issue.author);
  setDraft({ hub, actor }, issue, draft);
  return { clientMutationId: input.clientMutationId ?? null, pullRequest: issueNode(viewer, issue) };
}

function unknownNode(id: string): Error {
  return failure("NOT_FOUND", `Could not resolve to a node with the global id of '${id}'`);
}
