import type { Probot } from "probot";
import { issueOfBranch } from "../core/address.ts";
import { isFailure } from "../github/ci.ts";
import { hint, hintComment, hintIssue, hintPush, hintRepository } from "../steps/hint.ts";
import { hintResult, hintReview } from "../steps/hint-feedback.ts";
import type { Books } from "../steps/services.ts";
import { issueOf, type News, readNews } from "./news.ts";

/** A webhook shows that the App was installed when its event happened, which cannot have been longer ago than this. */
const longestDelayMs = 10 * 60_000;

interface Listener extends Books {
  /** The App's id. */
  deployment: string;
}

/** A webhook is only a hint to look again, so order and repeats do not matter. */
export function handleWebhooks(probot: Probot, listener: Listener, botLogin: string): void {
  function on(events: Parameters<Probot["on"]>[0], hear: (listener: Listener, news: News) => Promise<void>): void {
    probot.on(events, async ({ payload }) => {
      const news = readNews(payload, botLogin);
      if (news) await hear(listener, news);
    });
  }

  on(["issues", "issue_comment", "sub_issues", "issue_dependencies"], hearOfIssue);
  on("pull_request", hearOfPullRequest);
  on("pull_request_review", hearOfReview);
  on("check_run.completed", hearOfCheckRun);
  on("status", hearOfStatus);
  on("push", hearOfPush);
  on(["repository.renamed", "repository.transferred", "repository.archived"], (books, { from }) =>
    hintRepository(books, from),
  );
  on(["check_run.rerequested", "check_suite.rerequested"], hearOfRerun);
  probot.on(["installation", "installation_repositories"], () => listener.queues.add({ kind: "discovery" }));
}

async function hearOfIssue(books: Books, news: News): Promise<void> {
  const { from, action, comment } = news;
  const issue = issueOf(news);
  if (!issue) return;
  const address = { ...from, number: issue.number };
  await books.repositories.witness(from, Math.max(issue.updatedAt, Date.now() - longestDelayMs));

  if (comment && action === "created") {
    const { node_id: nodeId, body, user } = comment;
    await hintComment(books, address, { nodeId, body, byBot: user?.type === "Bot" });
  }
  await hintIssue(books, address, issue);
}

/** Any pull request can be a blocker. */
async function hearOfPullRequest(books: Books, { from, action, pull_request }: News): Promise<void> {
  if (!pull_request) return;
  await hearOfBranch(books, from, pull_request.head.ref);
  if (["closed", "reopened"].includes(action)) await hint(books, { ...from, number: pull_request.number });
}

async function hearOfReview(books: Books, { from, pull_request, review }: News): Promise<void> {
  const number = pull_request && issueOfBranch(pull_request.head.ref);
  if (!number || !review?.user) return;
  const verdict = { pullRequest: pull_request.number, author: review.user.login, state: review.state.toLowerCase() };
  await hintReview(books, { ...from, number }, verdict);
}

async function hearOfCheckRun(listener: Listener, { from, check_run: run }: News): Promise<void> {
  if (!run || `${run.app?.id}` === listener.deployment) return;
  await hintResult(listener, from, { commit: run.head_sha, name: run.name, failed: isFailure(run.conclusion) });
}

async function hearOfStatus(books: Books, { from, sha, context, state }: News): Promise<void> {
  if (sha && context) await hintResult(books, from, { commit: sha, name: context, failed: isFailure(state) });
}

async function hearOfPush(books: Books, { from, ref, repository }: News): Promise<void> {
  const branch = ref?.match(/^refs\/heads\/(.+)$/)?.[1];
  if (!branch) return;
  await hearOfBranch(books, from, branch);
  await hintPush(books, from, { branch, isDefault: branch === repository?.default_branch });
}

async function hearOfBranch(books: Books, from: News["from"], branch: string): Promise<void> {
  const number = issueOfBranch(branch);
  if (number) await hint(books, { ...from, number });
}

async function hearOfRerun(listener: Listener, { from, sender, check_run, check_suite }: News): Promise<void> {
  const check = check_run ?? check_suite;
  if (!check || !sender || `${check.app?.id}` !== listener.deployment) return;
  await listener.queues.add({
    kind: "rerun",
    repositoryId: from.repositoryId,
    commit: check.head_sha,
    by: sender.login,
  });
}
