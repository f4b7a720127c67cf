import { mergeBase } from "../git/read.ts";
import { commitTree, mergedTree } from "../git/write.ts";
import type { Act } from "../hub.ts";
import {
  type Issue,
  isPullRequest,
  type Pull,
  type PullRequest,
  type Repository,
  type StateReason,
} from "../state/records.ts";
import { invalid, Refusal } from "../state/refusal.ts";
import { announceIssue } from "../webhooks/announce.ts";
import { addIssue, closeMentioned, record, setState } from "./issues.ts";
import { moveHead, push } from "./push.ts";

interface Proposal {
  title: string;
  body?: string | null;
  head: string;
  base: string;
  draft: boolean;
}

interface MergeRequest {
  sha?: string;
  merge_method: "merge" | "squash" | "rebase";
  commit_title?: string;
  commit_message?: string;
}

const noDrafts = "Draft pull requests are not supported in this repository.";

export function openPullRequest(act: Act, repository: Repository, proposal: Proposal): Promise<PullRequest> {
  return repository.git.exclusively(async () => {
    if (proposal.draft && !repository.drafts) throw new Refusal(422, noDrafts);
    const ends = await checkEnds(repository, proposal.head, proposal.base);
    const id = act.hub.store.nextId();
    const pull: Pull = {
      id,
      ...ends,
      draft: proposal.draft,
      merge: null,
      requestedReviewers: [],
      reviews: [],
      reviewComments: [],
    };
    const pullRequest = Object.assign(addIssue(act, repository, proposal.title, proposal.body ?? ""), { pull });
    await moveHead(pullRequest, ends.head.sha);
    announceIssue(act, pullRequest, "opened");
    return pullRequest;
  });
}

/** A pull request reopens only if it could be opened anew. */
export async function changeState(
  act: Act,
  issue: Issue,
  state: Issue["state"],
  reason?: StateReason | null,
): Promise<void> {
  if (isPullRequest(issue) && issue.state === "closed" && state === "open") {
    if (issue.pull.merge) throw badPull("state cannot be changed. The pull request has been merged.");
    const ends = await checkEnds(issue.repository, issue.pull.head.ref, issue.pull.base.ref);
    issue.pull.base = ends.base;
    await moveHead(issue, ends.head.sha);
  }
  setState(act, issue, state, reason);
}

export async function changeBase(act: Act, pullRequest: PullRequest, ref: string): Promise<void> {
  const { repository, pull } = pullRequest;
  const old = pull.base;
  if (ref === old.ref) return;
  pull.base = (await checkEnds(repository, pull.head.ref, ref)).base;
  announceIssue(act, pullRequest, "edited", { changes: { base: { ref: { from: old.ref }, sha: { from: old.sha } } } });
}

export function setDraft(act: Act, pullRequest: PullRequest, draft: boolean): void {
  if (pullRequest.state === "closed") throw new Refusal(422, "The pull request is closed.");
  if (draft && !pullRequest.repository.drafts) throw new Refusal(422, noDrafts);
  if (pullRequest.pull.draft === draft) return;
  pullRequest.pull.draft = draft;
  record(act, pullRequest, { event: draft ? "convert_to_draft" : "ready_for_review" });
  announceIssue(act, pullRequest, draft ? "converted_to_draft" : "ready_for_review");
}

export async function merge(act: Act, pullRequest: PullRequest, request: MergeRequest): Promise<string> {
  const { repository, pull } = pullRequest;
  const sha = await push(act, repository, async () => {
    const commit = await mergeCommit(act, pullRequest, request);
    await repository.git.run(["update-ref", `refs/heads/${pull.base.ref}`, commit, pull.base.sha]);
    pull.merge = { sha: commit, by: act.actor, at: act.hub.clock.timestamp() };
    record(act, pullRequest, { event: "merged" });
    setState(act, pullRequest, "closed");
    return commit;
  });
  if (pull.base.ref === repository.defaultBranch) closeMentioned(act, repository, pullRequest.body);
  return sha;
}

async function mergeCommit(act: Act, pullRequest: PullRequest, request: MergeRequest): Promise<string> {
  const { repository, number, title } = pullRequest;
  const { head, base, draft } = pullRequest.pull;
  if (draft) throw new Refusal(405, "Pull Request is still a draft");
  if (request.merge_method === "rebase") throw new Refusal(405, "Rebase merges are not allowed on this repository.");
  if (request.sha && request.sha !== head.sha) {
    throw new Refusal(409, "Head branch was modified. Review and try the merge again.");
  }
  const tree = pullRequest.state === "open" && (await mergedTree(repository.git, base.sha, head.sha));
  if (!tree) throw new Refusal(405, "Pull Request is not mergeable");

  const squash = request.merge_method === "squash";
  const subject = squash
    ? `${title} (#${number})`
    : `Merge pull request #${number} from ${repository.owner.login}/${head.ref}`;
  const message = `${request.commit_title ?? subject}\n\n${request.commit_message ?? title}\n`;
  return commitTree(act, repository.git, { tree, message, parents: squash ? [base.sha] : [base.sha, head.sha] });
}

async function checkEnds(repository: Repository, head: string, base: string): Promise<Pick<Pull, "head" | "base">> {
  const headSha = repository.git.branch(head);
  const baseSha = repository.git.branch(base);
  if (!headSha || !baseSha)
    throw invalid({ resource: "PullRequest", field: headSha ? "base" : "head", code: "invalid" });

  const open = repository.issues.filter(({ state }) => state === "open");
  if (open.some(({ pull }) => pull?.head.ref === head && pull.base.ref === base)) {
    throw badPull(`A pull request already exists for ${repository.owner.login}:${head}.`);
  }
  const common = await mergeBase(repository.git, baseSha, headSha);
  if (!common) throw badPull(`The ${head} branch has no history in common with ${base}`);
  if (common === headSha) throw badPull(`No commits between ${base} and ${head}`);
  return { head: { ref: head, sha: headSha }, base: { ref: base, sha: baseSha } };
}

function badPull(message: string): Refusal {
  return invalid({ resource: "PullRequest", code: "custom", message });
}
