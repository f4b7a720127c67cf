import { publishIsDue } from "../core/landing.ts";
import type { Base } from "../core/snapshot.ts";
import type { Target } from "../core/state.ts";
import { readHeads } from "./heads.ts";
import type { IsWriter } from "./issue.ts";
import type { Octokit } from "./probot.ts";
import type { RepositoryNode } from "./snapshot-query.ts";

interface Site {
  octokit: Octokit;
  repositoryNodeId: string;
  repository: RepositoryNode;
  /** The branch whose head came with `repository`. The query could only ask for the base that was known before. */
  asked: string | undefined;
  isWriter: IsWriter;
}

/** Work that is built on one base cannot move to another without bringing that one's commits along. */
export function baseBuiltOn(target: Target | undefined): string | undefined {
  const built = target?.run.status === "running" && (target.branch.head || publishIsDue(target));
  return built ? target.base?.branch : undefined;
}

/** The open pull request's base, or else the one that the run has built on, or else the one in the settings. */
export async function findBase(
  site: Site,
  known: Target | undefined,
  setting: string | undefined,
): Promise<Base | undefined> {
  const kept = (await baseAimedAt(site, known)) ?? baseBuiltOn(known);
  return (kept && (await readBase(site, kept))) || readBase(site, setting);
}

/** A pull request's author can retarget it, and anyone can open one. */
async function baseAimedAt({ repository, isWriter }: Site, known: Target | undefined): Promise<string | undefined> {
  const open = repository.pullRequests.filter(({ state }) => state === "open");
  const pull = open.find(({ number }) => number === known?.pullRequest?.number) ?? open[0];
  if (!pull) return undefined;
  const { baseRefName, viewerDidAuthor, author } = pull;
  const trusted = viewerDidAuthor || (author?.__typename === "User" && (await isWriter(author.login, 0)));
  return trusted ? baseRefName : undefined;
}

async function readBase(site: Site, branch: string | undefined): Promise<Base | undefined> {
  const { octokit, repositoryNodeId, repository, asked } = site;
  const { defaultBranchRef: standard, base } = repository;
  if (!branch || branch === standard?.name)
    return standard ? { branch: standard.name, head: standard.target.oid, isDefault: true } : undefined;
  const head = branch === asked ? base?.target.oid : (await readHeads(octokit, repositoryNodeId, [branch])).get(branch);
  return head ? { branch, head, isDefault: false } : undefined;
}
