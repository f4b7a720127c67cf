import { maxSettingsBytes, readSettings } from "../config/settings.ts";
import { type Address, branchOf } from "../core/address.ts";
import { settingsPath } from "../core/settings.ts";
import type { SettingsSeen, Snapshot } from "../core/snapshot.ts";
import { unless } from "./errors.ts";
import type { GitHub } from "./github.ts";
import { vetIssue } from "./issue.ts";
import type { Octokit } from "./probot.ts";
import {
  EarlierCommentsAnswer,
  earlierCommentsQuery,
  type IssueNode,
  SnapshotAnswer,
  snapshotQuery,
} from "./snapshot-query.ts";

const states = { OPEN: "open", CLOSED: "closed", MERGED: "merged" } as const;

/**
 * One query, and more only for comments that have scrolled past `lastCommentId` and people not yet vetted.
 * Undefined if GitHub has no such issue.
 */
export async function readSnapshot(
  github: GitHub,
  address: Address,
  lastCommentId: number,
): Promise<Snapshot | undefined> {
  const { installationId, repositoryId, repositoryNodeId, number } = address;
  const octokit = await github.installation(installationId);
  const branch = branchOf(number);
  const variables = {
    repository: repositoryNodeId,
    number,
    branch,
    ref: `refs/heads/${branch}`,
    settings: `HEAD:${settingsPath}`,
  };
  const answer = await unless(["NOT_FOUND"], octokit.graphql(snapshotQuery, variables));
  if (!answer) return undefined;
  const { viewer, repository } = SnapshotAnswer.parse(answer);
  const { nameWithOwner, url, defaultBranchRef: base } = repository;

  return {
    place: { installationId, repositoryId, repositoryNodeId, number, repository: nameWithOwner, url },
    bot: { id: viewer.databaseId, login: viewer.login },
    archived: repository.isArchived,
    base: base ? { branch: base.name, head: base.target.oid } : undefined,
    settings: settingsIn(repository.settings ?? { text: "" }),
    head: repository.ref?.target.oid,
    issue: await vetIssue(
      await withEarlierComments(octokit, repository.issue, lastCommentId),
      viewer.login,
      (login, at) => github.permissions.isWriter(octokit, nameWithOwner, login, at),
    ),
    subIssues: [],
    blockers: {},
    pullRequests: repository.pullRequests
      .filter(({ isCrossRepository }) => !isCrossRepository)
      .map(({ id, number, state }) => ({ nodeId: id, number, state: states[state] })),
  };
}

function settingsIn({ byteSize = 0, text }: { byteSize?: number; text?: string | null }): SettingsSeen {
  if (typeof text === "string" && byteSize <= maxSettingsBytes) return readSettings(text);
  const detail = `${settingsPath} must be a UTF-8 text file of at most ${maxSettingsBytes} bytes.`;
  return { problem: { code: "settings_invalid", detail } };
}

async function withEarlierComments(octokit: Octokit, issue: IssueNode, lastCommentId: number): Promise<IssueNode> {
  let { pageInfo, nodes } = issue.comments;
  while (pageInfo.hasPreviousPage && (nodes[0]?.fullDatabaseId ?? 0) > lastCommentId) {
    const answer = await octokit.graphql(earlierCommentsQuery, { issue: issue.id, before: pageInfo.startCursor });
    const { comments } = EarlierCommentsAnswer.parse(answer).issue;
    pageInfo = comments.pageInfo;
    nodes = [...comments.nodes, ...nodes];
  }
  return { ...issue, comments: { pageInfo, nodes } };
}
