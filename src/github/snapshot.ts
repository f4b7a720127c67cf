import { type Address, branchOf } from "../core/address.ts";
import type { Intake, Snapshot } from "../core/snapshot.ts";
import type { Target } from "../core/state.ts";
import { baseBuiltOn, findBase } from "./base.ts";
import { readOutsideBlockers } from "./blockers.ts";
import { unless } from "./errors.ts";
import { readEarlyFeedback, readFeedback } from "./feedback.ts";
import type { GitHub } from "./github.ts";
import { askWithGaps } from "./graphql.ts";
import { findWriters, type IsWriter, vetSubIssue, vetTarget } from "./issue.ts";
import type { Octokit } from "./probot.ts";
import { settingsIn, versionOf } from "./settings.ts";
import {
  EarlierCommentsAnswer,
  earlierCommentsQuery,
  hiddenLink,
  type IssueNode,
  SnapshotAnswer,
  snapshotQuery,
} from "./snapshot-query.ts";
import { findStrays } from "./strays.ts";
import { readSubIssues } from "./sub-issues.ts";

/** Linked issues that the App may not see, statuses that it may not read, and a pull request that GitHub has removed. */
const mayBeHidden =
  /\.(blockedBy|children|subIssues)\.nodes\.\d+$|\.mentions\.nodes\.|\.statusCheckRollup\b|^repository\.feedback$/;

interface Reading extends Snapshot {
  /** The other issues that it rests on: sub-issues, here and elsewhere, blockers, and those that name it as parent. */
  sources: Pick<Address, "repositoryId" | "number">[];
  settingsVersion: string;
}

/**
 * One query, and more only for a deep or wide tree, blockers that are named in text, a base that is news, comments
 * that have scrolled past the last one known, people not yet vetted, and feedback that asks for work.
 * Undefined if GitHub has no such issue.
 */
export async function readSnapshot(
  github: GitHub,
  address: Address,
  known?: Target,
  lastValid: Intake | undefined = known?.settings,
): Promise<Reading | undefined> {
  const { installationId, repositoryId, repositoryNodeId, number } = address;
  const octokit = await github.installation(installationId);
  const asked = baseBuiltOn(known) ?? lastValid?.base;
  const variables = variablesOf(address, asked);
  const query = snapshotQuery(known?.pullRequest?.number);
  const answer = await unless(["NOT_FOUND"], askWithGaps(octokit, query, variables, mayBeHidden));
  if (!answer) return undefined;
  const { viewer, repository } = SnapshotAnswer.parse(answer);
  const { nameWithOwner, url, isPrivate } = repository;
  const home = { repositoryId, repository: nameWithOwner, url, isPrivate };
  const settings = settingsIn(repository);
  const wantedBase = ("settings" in settings ? settings.settings : lastValid)?.base;
  const isWriter: IsWriter = (login, at) => github.permissions.isWriter(octokit, nameWithOwner, login, at);

  // An issue with a parent cannot be a target, so what is under it does not matter.
  const tree = repository.issue.parent ? [] : await readSubIssues(octokit, repositoryId, repository.issue);
  const [base, target, below] = await Promise.all([
    findBase({ octokit, repositoryNodeId, repository, asked, isWriter }, known, wantedBase),
    withEarlierComments(octokit, repository.issue, known),
    Promise.all((tree ?? []).map((issue) => withEarlierComments(octokit, issue, known))),
  ]);
  const { pullRequests } = repository;
  const open = pullRequests.find(({ state }) => state === "open");
  const head = repository.ref?.target.oid;
  const site = { ...home, octokit, repositoryNodeId, botLogin: viewer.login, baseHead: base?.head, isWriter };
  const [writers, { strays, claimants }, feedback] = await Promise.all([
    findWriters(target, below, isWriter),
    findStrays(target, url, isWriter),
    open ? readFeedback(site, open, repository.feedback ?? undefined, known) : readEarlyFeedback(site, head, known),
  ]);
  const vetting = { home, botLogin: viewer.login, writers };
  const [issue, subIssues] = [vetTarget(vetting, target), below.map((node) => vetSubIssue(vetting, node))];

  const seen = [issue, ...subIssues];
  const texts = [...seen.map(({ number }) => known?.issues[number]?.text), ...seen];
  const blockers = await readOutsideBlockers(octokit, home, {
    links: [target, ...below].flatMap(({ blockedBy }) => blockedBy.filter((link) => link !== hiddenLink)),
    named: target.parent ? [] : texts.flatMap((text) => (Array.isArray(text?.blockers) ? text.blockers : [])),
    inside: seen.map(({ number }) => number),
  });

  return {
    place: { installationId, repositoryId, repositoryNodeId, number, repository: nameWithOwner, url },
    bot: { id: viewer.databaseId, login: viewer.login },
    archived: repository.isArchived,
    base,
    settings,
    lastValid,
    settingsVersion: versionOf(repository),
    head,
    issue,
    subIssues,
    strays,
    oversized: !tree,
    blockers: Object.fromEntries(blockers.map(({ ref, state }) => [ref, state])),
    pullRequests,
    feedback,
    sources: [
      ...[target, ...below]
        .flatMap(({ children }) => children.filter((link) => link !== hiddenLink))
        .map(({ repository, number }) => ({ repositoryId: repository.databaseId, number })),
      ...claimants.map((number) => ({ repositoryId, number })),
      ...blockers.flatMap(({ repositoryId, number }) => (repositoryId ? [{ repositoryId, number }] : [])),
    ],
  };
}

function variablesOf({ repositoryNodeId, number }: Address, base: string | undefined): Record<string, unknown> {
  const branch = branchOf(number);
  return {
    repository: repositoryNodeId,
    number,
    branch,
    ref: `refs/heads/${branch}`,
    base: `refs/heads/${base ?? ""}`,
    hasBase: base !== undefined,
  };
}

async function withEarlierComments<T extends IssueNode>(
  octokit: Octokit,
  issue: T,
  known: Target | undefined,
): Promise<T> {
  const lastCommentId = known?.issues[issue.number]?.lastCommentId ?? 0;
  let { pageInfo, nodes } = issue.comments;
  while (pageInfo.hasPreviousPage && (nodes[0]?.fullDatabaseId ?? 0) > lastCommentId) {
    const answer = await octokit.graphql(earlierCommentsQuery, { issue: issue.id, before: pageInfo.startCursor });
    const { comments } = EarlierCommentsAnswer.parse(answer).issue;
    pageInfo = comments.pageInfo;
    nodes = [...comments.nodes, ...nodes];
  }
  return { ...issue, comments: { pageInfo, nodes } };
}
