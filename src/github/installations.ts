import { z } from "zod";
import type { Place } from "../core/address.ts";
import { hasLabel, labels } from "../core/labels.ts";
import { unless } from "./errors.ts";
import type { GitHub } from "./github.ts";
import { ownerAndRepo } from "./repository-name.ts";
import { Time } from "./snapshot-query.ts";

export type Installed = Omit<Place, "number" | "url"> & { archived: boolean };

export interface ChangedIssue {
  number: number;
  /** Empty if the issue is closed. */
  labels: string[];
}

export async function listInstallations(github: GitHub): Promise<number[]> {
  const app = await github.app();
  const installations = await app.paginate(app.rest.apps.listInstallations, { per_page: 100 });
  return installations.filter(({ suspended_at }) => !suspended_at).map(({ id }) => id);
}

export async function listRepositories(github: GitHub, installationId: number): Promise<Installed[]> {
  const octokit = await github.installation(installationId);
  const repositories = await octokit.paginate("GET /installation/repositories", { per_page: 100 });
  return repositories.map(({ id, node_id, full_name, archived }) => ({
    installationId,
    repositoryId: id,
    repositoryNodeId: node_id,
    repository: full_name,
    archived,
  }));
}

export async function ensureLabels(github: GitHub, { installationId, repository }: Installed): Promise<void> {
  const octokit = await github.installation(installationId);
  const at = ownerAndRepo(repository);
  const present = await octokit.paginate(octokit.rest.issues.listLabelsForRepo, { ...at, per_page: 100 });
  const names = present.map(({ name }) => name);
  for (const label of Object.values(labels).filter(({ name }) => !hasLabel(names, name))) {
    await unless([422], octokit.rest.issues.createLabel({ ...at, ...label }));
  }
}

const changesQuery = `
query Changes($ids: [ID!]!, $since: DateTime!) {
  nodes(ids: $ids) { ... on Repository {
    issues(first: 1, filterBy: { since: $since }) { totalCount }
    pullRequests(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { updatedAt } }
  } }
}`;

const ChangesAnswer = z.object({
  nodes: z.array(
    z.object({
      issues: z.object({ totalCount: z.int() }),
      pullRequests: z.object({ nodes: z.array(z.object({ updatedAt: Time })) }),
    }),
  ),
});

/** Those of one installation's repositories in which an issue or pull request changed. A quiet hundred cost one request. */
export async function withChanges(github: GitHub, repositories: Installed[], since: number): Promise<Installed[]> {
  const [first] = repositories;
  if (!first) return [];
  const batch = repositories.slice(0, 100);
  const octokit = await github.installation(first.installationId);
  const variables = {
    ids: batch.map(({ repositoryNodeId }) => repositoryNodeId),
    since: new Date(since).toISOString(),
  };
  const { nodes } = ChangesAnswer.parse(await octokit.graphql(changesQuery, variables));
  const changed = batch.filter((_, index) => {
    const node = nodes[index];
    return node?.issues.totalCount || node?.pullRequests.nodes.some(({ updatedAt }) => updatedAt >= since);
  });
  return [...changed, ...(await withChanges(github, repositories.slice(100), since))];
}

export async function listChangedIssues(github: GitHub, where: Installed, since: number): Promise<ChangedIssue[]> {
  const octokit = await github.installation(where.installationId);
  const issues = await octokit.paginate(octokit.rest.issues.listForRepo, {
    ...ownerAndRepo(where.repository),
    state: "all",
    since: new Date(since).toISOString(),
    per_page: 100,
  });
  return issues
    .filter(({ pull_request }) => !pull_request)
    .map(({ number, state, labels }) => ({
      number,
      labels: state === "open" ? labels.map((label) => (typeof label === "string" ? label : (label.name ?? ""))) : [],
    }));
}

export interface NewComment {
  number: number;
  nodeId: string;
  body: string;
  byBot: boolean;
}

/** A comment that was edited is left out, since an edit gives no command. */
export async function listNewComments(github: GitHub, where: Installed, since: number): Promise<NewComment[]> {
  const octokit = await github.installation(where.installationId);
  const comments = await octokit.paginate(octokit.rest.issues.listCommentsForRepo, {
    ...ownerAndRepo(where.repository),
    since: new Date(since).toISOString(),
    per_page: 100,
  });
  return comments
    .filter(({ created_at, updated_at }) => created_at === updated_at)
    .map(({ issue_url, node_id, body = "", user }) => ({
      number: Number(issue_url.split("/").at(-1)),
      nodeId: node_id,
      body,
      byBot: user?.type === "Bot",
    }));
}
