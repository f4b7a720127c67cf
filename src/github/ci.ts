import { z } from "zod";
import type { Address } from "../core/address.ts";
import { CommitNode, type Context, contextsFragment, hiddenResult } from "./feedback-query.ts";
import { askWithGaps } from "./graphql.ts";
import type { Octokit } from "./probot.ts";

/** Where to ask about CI, and whose check runs to leave out. */
export interface CiSite extends Pick<Address, "repositoryNodeId"> {
  octokit: Octokit;
  botLogin: string;
}

type CheckRun = Extract<Context, { __typename: "CheckRun" }>;

/** By name. */
export type Failures = Map<string, Context>;

const resultsQuery = `
query Results($repository: ID!, $commit: GitObjectID!, $after: String) {
  repository: node(id: $repository) { ... on Repository { commit: object(oid: $commit) {
    oid ... on Commit { statusCheckRollup { contexts(first: 100, after: $after) { ...Contexts } } }
  } } }
}${contextsFragment}`;

const ResultsAnswer = z.object({ repository: z.object({ commit: CommitNode.nullable() }) });

/** Takes a check run's conclusion or a status's state. One that was cancelled, or waits for a person, has not failed. */
export function isFailure(result: string | null | undefined): boolean {
  return ["failure", "error", "timed_out", "startup_failure"].includes(result?.toLowerCase() ?? "");
}

export async function readFailures(site: CiSite, commit: string): Promise<Failures> {
  return failuresOf(site, await readPage(site, commit));
}

/** A later run of a check stands in for an earlier one. GitHub itself lists only the last status of a name. */
export async function failuresOf(site: CiSite, commit: CommitNode | null): Promise<Failures> {
  const contexts = await allContexts(site, commit);
  const runs = contexts
    .filter((context) => context.__typename === "CheckRun")
    .filter(({ checkSuite }) => `${checkSuite.app?.slug}[bot]` !== site.botLogin)
    .sort((one, other) => one.databaseId - other.databaseId);
  const latest = new Map(runs.map((run) => [identityOf(run), run]));
  const statuses = contexts.filter((context) => context.__typename === "StatusContext");
  return new Map<string, Context>([
    ...statuses.filter(({ state }) => isFailure(state)).map((status) => [status.context, status] as const),
    ...[...latest.values()].filter(({ conclusion }) => isFailure(conclusion)).map((run) => [nameOf(run), run] as const),
  ]);
}

/** Two workflows may each have a job of one name, and one workflow may run for both a push and its pull request. */
function identityOf(run: CheckRun): string {
  const { app, workflowRun } = run.checkSuite;
  return `${app?.slug} ${workflowRun?.event} ${nameOf(run)}`;
}

/** As GitHub shows it. The event is left out, since the base's run has another. */
function nameOf({ name, checkSuite: { workflowRun } }: CheckRun): string {
  return workflowRun ? `${workflowRun.workflow.name} / ${name}` : name;
}

async function allContexts(site: CiSite, commit: CommitNode | null): Promise<Context[]> {
  if (!commit?.statusCheckRollup) return [];
  const { pageInfo, nodes } = commit.statusCheckRollup.contexts;
  const next = pageInfo.hasNextPage ? await readPage(site, commit.oid, pageInfo.endCursor) : null;
  return [...nodes.filter((node) => node !== null), ...(await allContexts(site, next))];
}

async function readPage(site: CiSite, commit: string, after?: string | null): Promise<CommitNode | null> {
  const variables = { repository: site.repositoryNodeId, commit, after };
  return ResultsAnswer.parse(await askWithGaps(site.octokit, resultsQuery, variables, hiddenResult)).repository.commit;
}
