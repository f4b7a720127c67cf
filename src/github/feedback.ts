import { z } from "zod";
import type { Ci, Feedback } from "../core/feedback.ts";
import type { PullRequest } from "../core/snapshot.ts";
import type { Target } from "../core/state.ts";
import { type CiSite, type Failures, failuresOf, readFailures } from "./ci.ts";
import { readOutput } from "./ci-output.ts";
import {
  type CommitNode,
  FeedbackNode,
  feedbackQuery,
  hiddenResult,
  PullsAnswer,
  pullsQuery,
} from "./feedback-query.ts";
import { askWithGaps, hundreds } from "./graphql.ts";
import type { IsWriter } from "./issue.ts";
import type { Octokit } from "./probot.ts";
import { readReviews } from "./reviews.ts";

/** A matrix can fail a hundred times for one cause. The rest are only named. */
const mostOutputs = 10;

interface Site extends CiSite {
  repository: string;
  baseHead: string | undefined;
  isWriter: IsWriter;
}

/** `asked` came with the snapshot, which could only ask about the pull request that was known before. */
export async function readFeedback(
  site: Site,
  { nodeId: pull, number }: PullRequest,
  asked: FeedbackNode | undefined,
  known: Target | undefined,
): Promise<Feedback | undefined> {
  const { octokit, isWriter } = site;
  const { reviews: latest, headRef } = asked?.number === number ? asked : await ask(octokit, pull);
  if (!headRef) return undefined;
  const [reviews, ci] = await Promise.all([
    readReviews(octokit, isWriter, { pull, latest }, known),
    failuresOf(site, headRef.target).then((failed) => readCi(site, headRef.target.oid, failed, known)),
  ]);
  return { reviews, ci };
}

/** CI can fail on Factory's push before the pull request is open, and does not say so again. */
export async function readEarlyFeedback(
  site: Site,
  head: string | undefined,
  known: Target | undefined,
): Promise<Feedback | undefined> {
  if (!head || !known?.pushed.includes(head) || known.pullRequest || known.run.status === "merged") return undefined;
  return { reviews: [], ci: await readCi(site, head, await readFailures(site, head), known) };
}

async function ask(octokit: Octokit, pull: string): Promise<FeedbackNode> {
  return z.object({ pull: FeedbackNode }).parse(await askWithGaps(octokit, feedbackQuery, { pull }, hiddenResult)).pull;
}

/** A failure's output is read once, and comes from the receipts after that. */
async function readCi(site: Site, head: string, failed: Failures, known: Target | undefined): Promise<Ci> {
  if (failed.size === 0) return { head, failures: [] };

  const bases = [...new Set([site.baseHead, known?.branch.fork])].filter((base) => base !== undefined);
  const inherited = await Promise.all(bases.map((base) => readFailures(site, base)));
  const before = known?.ci?.head === head ? known.ci.failures : [];
  const failures = [...failed]
    .map(([name, context]) => ({ name, context, onBase: inherited.some((names) => names.has(name)) }))
    .sort((one, other) => Number(one.onBase) - Number(other.onBase) || one.name.localeCompare(other.name))
    .map(async ({ name, context, onBase }, at) => {
      const kept = before.find((failure) => failure.name === name)?.output;
      const output = kept || (at < mostOutputs ? await readOutput(site.octokit, site.repository, context) : "");
      return { name, output, onBase };
    });
  return { head, failures: await Promise.all(failures) };
}

/** The targets whose pull request has ended, or has a new base, review or verdict of CI. A hundred cost one request. */
export async function withUnheardFeedback(octokit: Octokit, targets: Target[], since: number): Promise<Target[]> {
  const found: Target[] = [];
  for (const lot of hundreds(targets.filter(({ pullRequest }) => pullRequest))) {
    const ids = lot.map(({ pullRequest }) => pullRequest?.nodeId);
    const { viewer, nodes } = PullsAnswer.parse(await askWithGaps(octokit, pullsQuery, { ids }));
    for (const [at, target] of lot.entries()) {
      const pull = nodes[at];
      const site = { octokit, botLogin: viewer.login, repositoryNodeId: target.place.repositoryNodeId };
      const stirred = pull?.state !== "OPEN" || pull.reviews.some(({ submittedAt }) => submittedAt >= since);
      const retargeted = pull?.viewerDidAuthor && pull.baseRefName !== target.base?.branch;
      if (stirred || retargeted || (pull.headRef && (await ciDiffers(site, pull.headRef.target, target))))
        found.push(target);
    }
  }
  return found;
}

async function ciDiffers(site: CiSite, commit: CommitNode, { ci }: Target): Promise<boolean> {
  const failed = await failuresOf(site, commit);
  const known = ci?.head === commit.oid ? ci.failures : [];
  return failed.size !== known.length || known.some(({ name }) => !failed.has(name));
}
