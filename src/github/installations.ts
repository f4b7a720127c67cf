import { z } from "zod";
import type { Place } from "../core/address.ts";
import { hasLabel, labels } from "../core/labels.ts";
import type { Intake } from "../core/snapshot.ts";
import { unless } from "./errors.ts";
import type { GitHub } from "./github.ts";
import { askWithGaps, hundreds } from "./graphql.ts";
import type { Octokit } from "./probot.ts";
import { ownerAndRepo } from "./repository-name.ts";
import { SettingsNode, versionFields } from "./settings.ts";
import { Time } from "./who.ts";

export type Installed = Omit<Place, "number" | "url"> & { archived: boolean };

/** What has happened in a repository since the last sweep. */
export interface Surveyed extends Installed {
  /** Whether an issue or a pull request changed. */
  changed: boolean;
  pushed: boolean;
  /** Its settings, by their object ids alone. */
  settings: SettingsNode;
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
    repositoryId: Number(id),
    repositoryNodeId: node_id,
    repository: full_name,
    archived,
  }));
}

export async function ensureLabels(
  github: GitHub,
  { installationId, repository }: Installed,
  wanted: Intake["labels"],
): Promise<void> {
  const octokit = await github.installation(installationId);
  const at = ownerAndRepo(repository);
  const present = await octokit.paginate(octokit.rest.issues.listLabelsForRepo, { ...at, per_page: 100 });
  const names = present.map(({ name }) => name);
  for (const role of ["factory", "agent", "human"] as const) {
    if (hasLabel(names, wanted[role])) continue;
    await unless([422], octokit.rest.issues.createLabel({ ...at, ...labels[role], name: wanted[role] }));
  }
}

const changesQuery = `
query Changes($ids: [ID!]!, $since: DateTime!) {
  nodes(ids: $ids) { ... on Repository {
    nameWithOwner isArchived pushedAt ${versionFields}
    issues(first: 1, filterBy: { since: $since }) { totalCount }
    pullRequests(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { updatedAt } }
  } }
}`;

const ChangesAnswer = z.object({
  nodes: z.array(
    SettingsNode.extend({
      nameWithOwner: z.string(),
      isArchived: z.boolean(),
      pushedAt: Time.nullable(),
      issues: z.object({ totalCount: z.int() }),
      pullRequests: z.object({ nodes: z.array(z.object({ updatedAt: Time })) }),
    }).nullable(),
  ),
});

/** Looks over one installation's repositories. A quiet hundred cost one request. One that is gone is left out. */
export async function survey(octokit: Octokit, repositories: Installed[], since: number): Promise<Surveyed[]> {
  const surveyed: Surveyed[] = [];
  for (const lot of hundreds(repositories)) {
    const variables = {
      ids: lot.map(({ repositoryNodeId }) => repositoryNodeId),
      since: new Date(since).toISOString(),
    };
    const { nodes } = ChangesAnswer.parse(await askWithGaps(octokit, changesQuery, variables, /^nodes\.\d+$/));
    for (const [index, known] of lot.entries()) {
      const node = nodes[index];
      if (!node) continue;
      const { nameWithOwner: repository, isArchived: archived, issues, pullRequests, pushedAt, ...settings } = node;
      const changed = issues.totalCount > 0 || pullRequests.nodes.some(({ updatedAt }) => updatedAt >= since);
      surveyed.push({ ...known, repository, archived, changed, pushed: (pushedAt ?? 0) >= since, settings });
    }
  }
  return surveyed;
}
