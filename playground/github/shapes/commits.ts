import type { Commit } from "../git/read.ts";
import { emailOf } from "../git/write.ts";
import type { Hub } from "../hub.ts";
import { nodeId } from "../state/node-id.ts";
import { type CheckRun, isPullRequest, type Repository, type Status } from "../state/records.ts";
import { accountShape, webUrl } from "./accounts.ts";
import type { Shape } from "./shape.ts";

export function commitShape(hub: Hub, commit: Commit): Shape<"commit"> {
  const { sha, tree, message, author, committer } = commit;
  return {
    sha,
    commit: { message, author, committer, tree: { sha: tree } },
    author: accountWithEmail(hub, author.email),
    committer: accountWithEmail(hub, committer.email),
    parents: commit.parents.map((parent) => ({ sha: parent })),
  };
}

function accountWithEmail(hub: Hub, email: string): Shape<"simple-user"> | null {
  const account = hub.store.accounts.find((candidate) => emailOf(candidate) === email);
  return account ? accountShape(hub, account) : null;
}

export function checkRunShape(hub: Hub, repository: Repository, run: CheckRun): Shape<"check-run"> {
  const pullRequests = repository.issues
    .filter(isPullRequest)
    .filter(({ state, pull }) => state === "open" && pull.head.sha === run.sha);
  return {
    id: run.id,
    node_id: nodeId("CR", run.id),
    name: run.name,
    head_sha: run.sha,
    status: run.status,
    conclusion: run.conclusion,
    external_id: run.externalId,
    details_url: run.detailsUrl,
    html_url: `${webUrl(hub, repository)}/runs/${run.id}`,
    started_at: run.startedAt,
    completed_at: run.completedAt,
    output: { title: null, summary: null, text: null, ...run.output, annotations_count: run.annotations.length },
    app: run.app,
    pull_requests: pullRequests.map(({ number, pull: { id, head, base } }) => ({
      id,
      number,
      head: { ...head },
      base: { ...base },
    })),
  };
}

export function statusShape(hub: Hub, status: Status): Shape<"status"> {
  return {
    id: status.id,
    state: status.state,
    context: status.context,
    description: status.description,
    target_url: status.targetUrl,
    creator: accountShape(hub, status.author),
    created_at: status.createdAt,
    updated_at: status.createdAt,
  };
}
