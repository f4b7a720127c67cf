import { z } from "zod";
import type { GitHub } from "./github.ts";
import { askWithGaps, hundreds, nodes } from "./graphql.ts";
import type { Installed } from "./installations.ts";
import type { Octokit } from "./probot.ts";
import { ownerAndRepo } from "./repository-name.ts";
import { Sighting } from "./sighting.ts";

/** Pull requests are among them, since one can be a blocker. */
export async function listChangedIssues(github: GitHub, where: Installed, since: number): Promise<Sighting[]> {
  const octokit = await github.installation(where.installationId);
  const issues = await octokit.paginate(octokit.rest.issues.listForRepo, {
    ...ownerAndRepo(where.repository),
    state: "all",
    since: new Date(since).toISOString(),
    per_page: 100,
  });
  return issues.map((issue) => Sighting.parse(issue));
}

export interface ListedComment {
  /** That of its issue or pull request. */
  number: number;
  nodeId: string;
  body: string;
  byBot: boolean;
  edited: boolean;
  createdAt: number;
  updatedAt: number;
}

export async function listRecentComments(github: GitHub, where: Installed, since: number): Promise<ListedComment[]> {
  const octokit = await github.installation(where.installationId);
  const comments = await octokit.paginate(octokit.rest.issues.listCommentsForRepo, {
    ...ownerAndRepo(where.repository),
    since: new Date(since).toISOString(),
    per_page: 100,
  });
  return comments.map(({ issue_url, node_id, body = "", user, created_at, updated_at }) => ({
    number: Number(issue_url.split("/").at(-1)),
    nodeId: node_id,
    body,
    byBot: user?.type === "Bot",
    edited: created_at !== updated_at,
    createdAt: Date.parse(created_at),
    updatedAt: Date.parse(updated_at),
  }));
}

const lastEventsQuery = `
query LastEvents($ids: [ID!]!) {
  nodes(ids: $ids) { ... on Issue {
    events: timelineItems(last: 1, itemTypes: [LABELED_EVENT, ASSIGNED_EVENT, CLOSED_EVENT]) { nodes {
      ... on LabeledEvent { id } ... on AssignedEvent { id } ... on ClosedEvent { id }
    } }
  } }
}`;

const LastEvents = z.object({ nodes: z.array(z.object({ events: nodes(z.object({ id: z.string() })) }).nullable()) });

/** The id of each issue's latest labelling, assignment or closing. A hundred cost one request. */
export async function readLastEvents(octokit: Octokit, issues: string[]): Promise<(string | undefined)[]> {
  const events: (string | undefined)[] = [];
  for (const ids of hundreds(issues)) {
    const answer = LastEvents.parse(await askWithGaps(octokit, lastEventsQuery, { ids }));
    events.push(...answer.nodes.map((issue) => issue?.events[0]?.id));
  }
  return events;
}
