import type { RefChange } from "../git/bare-repository.ts";
import { type Commit, log, readCommit } from "../git/read.ts";
import { emailOf } from "../git/write.ts";
import type { Act } from "../hub.ts";
import { isPullRequest, type PullRequest, type Repository } from "../state/records.ts";
import { announce, announceIssue } from "../webhooks/announce.ts";
import { closeMentioned, setState } from "./issues.ts";

const noCommit = "0".repeat(40);

/** Every change to a branch or tag goes through here, whether it comes by git or by the API. */
export function push<T>(act: Act, repository: Repository, write: () => Promise<T>): Promise<T> {
  return repository.git.exclusively(async () => {
    const result = await write();
    const oldTips = [...new Set(repository.git.refs.values())];
    for (const change of await repository.git.reloadRefs()) await follow(act, repository, change, oldTips);
    return result;
  });
}

export async function moveHead({ repository, number, pull }: PullRequest, sha: string): Promise<void> {
  pull.head.sha = sha;
  await repository.git.run(["update-ref", `refs/pull/${number}/head`, sha]);
}

async function follow(act: Act, repository: Repository, change: RefChange, oldTips: string[]): Promise<void> {
  const { git } = repository;
  const { ref, before, after } = change;
  repository.pushedAt = act.hub.clock.timestamp();
  const open = repository.issues.filter(isPullRequest).filter(({ state }) => state === "open");
  await Promise.all(open.map((pullRequest) => followInPullRequest(act, pullRequest, change)));

  const [commits, dropped, head] = await Promise.all([
    after ? log(git, "--reverse", after, "--not", ...(before ? [before] : oldTips)) : [],
    before && after ? log(git, "-1", before, "--not", after) : [],
    after ? readCommit(git, after) : null,
  ]);
  announce(act, repository, "push", {
    ref,
    before: before ?? noCommit,
    after: after ?? noCommit,
    created: !before,
    deleted: !after,
    forced: dropped.length > 0,
    commits: commits.map(pushedCommit),
    head_commit: head && pushedCommit(head),
    pusher: { name: act.actor.login, email: emailOf(act.actor) },
  });
  if (ref !== `refs/heads/${repository.defaultBranch}`) return;
  for (const { message } of commits) closeMentioned(act, repository, message);
}

async function followInPullRequest(act: Act, pullRequest: PullRequest, change: RefChange): Promise<void> {
  const { head, base } = pullRequest.pull;
  const { ref, before, after } = change;
  const end = [head, base].find((candidate) => ref === `refs/heads/${candidate.ref}`);
  if (!end) return;
  if (!after) return setState(act, pullRequest, "closed");
  end.sha = after;
  if (end === base) return;

  await moveHead(pullRequest, after);
  pullRequest.updatedAt = act.hub.clock.timestamp();
  announceIssue(act, pullRequest, "synchronize", { before, after });
}

function pushedCommit({ sha, tree, message, author, committer }: Commit): object {
  return { id: sha, tree_id: tree, message, timestamp: committer.date, author, committer };
}
