import { z } from "zod";
import { type Address, branchOf } from "../core/address.ts";
import type { PullRequestSeen } from "../core/snapshot.ts";
import { nodes } from "./graphql.ts";
import type { Octokit } from "./probot.ts";
import { Time, Who } from "./who.ts";

/** A field of a repository, for a query that has `$branch`. */
export const pullRequestsField = `
pullRequests(headRefName: $branch, first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
  nodes { nodeId: id number state closedAt isCrossRepository baseRefName viewerDidAuthor author { __typename login } }
}`;

const Pull = z.object({
  nodeId: z.string(),
  number: z.int(),
  state: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["open", "closed", "merged"])),
  closedAt: Time.nullable(),
  isCrossRepository: z.boolean(),
  baseRefName: z.string(),
  viewerDidAuthor: z.boolean(),
  author: Who,
});

/** Those from the target's branch. A fork's branch of the same name is not it. */
export const PullRequests = nodes(Pull).transform((pulls) =>
  pulls.flatMap(({ isCrossRepository, closedAt, ...pull }) =>
    isCrossRepository ? [] : { ...pull, closedAt: closedAt ?? undefined },
  ),
);

const query = `
query PullRequests($repository: ID!, $branch: String!) {
  repository: node(id: $repository) { ... on Repository { ${pullRequestsField} } }
}`;

const Answer = z.object({ repository: z.object({ pullRequests: PullRequests }) });

export async function readPullRequests(octokit: Octokit, address: Address): Promise<PullRequestSeen[]> {
  const variables = { repository: address.repositoryNodeId, branch: branchOf(address.number) };
  return Answer.parse(await octokit.graphql(query, variables)).repository.pullRequests;
}
