import { z } from "zod";
import { type Address, branchOf } from "../core/address.ts";
import type { PullRequestSeen } from "../core/snapshot.ts";
import { nodes } from "./graphql.ts";
import type { Octokit } from "./probot.ts";

const query = `
query PullRequests($repository: ID!, $branch: String!) {
  repository: node(id: $repository) { ... on Repository {
    pullRequests(headRefName: $branch, first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { nodeId: id number state isCrossRepository }
    }
  } }
}`;

const Pull = z.object({
  nodeId: z.string(),
  number: z.int(),
  state: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["open", "closed", "merged"])),
  isCrossRepository: z.boolean(),
});

const Answer = z.object({ repository: z.object({ pullRequests: nodes(Pull) }) });

/** Those from the target's branch. A fork's branch of the same name is not it. */
export async function readPullRequests(octokit: Octokit, address: Address): Promise<PullRequestSeen[]> {
  const answer = await octokit.graphql(query, {
    repository: address.repositoryNodeId,
    branch: branchOf(address.number),
  });
  return Answer.parse(answer).repository.pullRequests.filter(({ isCrossRepository }) => !isCrossRepository);
}
