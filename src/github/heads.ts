import { z } from "zod";
import type { Octokit } from "./probot.ts";
import { GitRef } from "./snapshot-query.ts";

const Answer = z.object({ repository: z.record(z.string(), GitRef.nullable()) });

/** The head of each of these branches that exists, in one query. */
export async function readHeads(
  octokit: Octokit,
  repositoryNodeId: string,
  branches: string[],
): Promise<Map<string, string | undefined>> {
  const parameters = branches.map((_, at) => `$at${at}: String!`);
  const fields = branches.map((_, at) => `at${at}: ref(qualifiedName: $at${at}) { target { oid } }`);
  const query = `query Heads($repository: ID!, ${parameters.join(", ")}) {
    repository: node(id: $repository) { ... on Repository { ${fields.join("\n")} } }
  }`;
  const refs = Object.fromEntries(branches.map((branch, at) => [`at${at}`, `refs/heads/${branch}`]));
  const { repository } = Answer.parse(await octokit.graphql(query, { repository: repositoryNodeId, ...refs }));
  return new Map(branches.map((branch, at) => [branch, repository[`at${at}`]?.target.oid]));
}
