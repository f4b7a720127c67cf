import { z } from "zod";
import type { Place } from "../core/address.ts";
import { Fault } from "../core/problem.ts";
import type { Person, SettingsSeen } from "../core/snapshot.ts";
import { unless } from "./errors.ts";
import type { GitHub } from "./github.ts";
import { ownerAndRepo } from "./repository-name.ts";
import { SettingsNode, settingsFields, settingsIn } from "./settings.ts";

export type Repository = Omit<Place, "number">;

export interface Found {
  repository: Repository;
  /** The App's own account. */
  bot: Person;
  settings: SettingsSeen;
}

const repositoryQuery = `
query Repository($owner: String!, $repo: String!) {
  viewer { databaseId login }
  repository(owner: $owner, name: $repo) { id databaseId nameWithOwner url ${settingsFields} }
}`;

const RepositoryAnswer = z.object({
  viewer: z.object({ databaseId: z.int(), login: z.string() }),
  repository: SettingsNode.extend({ id: z.string(), databaseId: z.int(), nameWithOwner: z.string(), url: z.string() }),
});

/** The repository that a person means by `owner/name`. */
export async function findRepository(github: GitHub, name: string): Promise<Found> {
  // With bad credentials, every repository would seem to be missing.
  await github.botLogin();
  const app = await github.app();
  const installation = await unless([404], app.rest.apps.getRepoInstallation(ownerAndRepo(name)));
  if (!installation) throw new Fault("repository_not_found", name);

  const installationId = installation.data.id;
  const octokit = await github.installation(installationId);
  const { viewer, repository } = RepositoryAnswer.parse(await octokit.graphql(repositoryQuery, ownerAndRepo(name)));
  const { id, databaseId, nameWithOwner, url } = repository;
  return {
    repository: { installationId, repositoryId: databaseId, repositoryNodeId: id, repository: nameWithOwner, url },
    bot: { id: viewer.databaseId, login: viewer.login },
    settings: settingsIn(repository),
  };
}

const issueQuery = `
query Issue($repository: ID!, $number: Int!) {
  node(id: $repository) { ... on Repository { issue(number: $number) { number } } }
}`;

export async function findIssue(github: GitHub, where: Repository, number: number): Promise<Place> {
  const octokit = await github.installation(where.installationId);
  const found = await unless(
    ["NOT_FOUND"],
    octokit.graphql(issueQuery, { repository: where.repositoryNodeId, number }),
  );
  if (!found) throw new Fault("issue_not_found", `${where.repository}#${number}`);
  return { ...where, number };
}

const labelledQuery = `
query Labelled($repository: ID!, $label: String!, $cursor: String) {
  node(id: $repository) { ... on Repository {
    issues(first: 100, after: $cursor, states: [OPEN], labels: [$label]) {
      pageInfo { hasNextPage endCursor }
      nodes { number parent { number } }
    }
  } }
}`;

const LabelledAnswer = z.object({
  node: z.object({
    issues: z.object({
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
      nodes: z.array(z.object({ number: z.int(), parent: z.object({}).nullable() })),
    }),
  }),
});

/** The open issues that have the label and no parent, oldest first. */
export async function listTargets(
  github: GitHub,
  where: Repository,
  label: string,
  cursor?: string | null,
): Promise<Place[]> {
  const octokit = await github.installation(where.installationId);
  const answer = await octokit.graphql(labelledQuery, { repository: where.repositoryNodeId, label, cursor });
  const { pageInfo, nodes } = LabelledAnswer.parse(answer).node.issues;
  const places = nodes.filter(({ parent }) => !parent).map(({ number }) => ({ ...where, number }));
  return pageInfo.hasNextPage ? [...places, ...(await listTargets(github, where, label, pageInfo.endCursor))] : places;
}
