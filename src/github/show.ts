import type { Target } from "../core/state.ts";
import type { Surface, SurfaceKind } from "../core/surface.ts";
import { asRefusal } from "./errors.ts";
import type { GitHub } from "./github.ts";
import { outwaitDoubt } from "./lag.ts";
import { ownerAndRepo } from "./repository-name.ts";
import { writeCheck } from "./surfaces/check.ts";
import { writeComment, writeReaction } from "./surfaces/comment.ts";
import { writeLabel, writePullRequest, writeReadiness } from "./surfaces/pull-request.ts";
import { writeReviewRequest, writeThreadReply } from "./surfaces/review.ts";
import { writeLink, writeSubIssue } from "./surfaces/sub-issue.ts";
import type { Writer, Written } from "./surfaces/writer.ts";

const writers: { [K in SurfaceKind]: Writer<K> } = {
  comment: writeComment,
  reaction: writeReaction,
  "pull-request": writePullRequest,
  label: writeLabel,
  check: writeCheck,
  "thread-reply": writeThreadReply,
  "review-request": writeReviewRequest,
  "sub-issue": writeSubIssue,
  link: writeLink,
  readiness: writeReadiness,
};

/** Makes GitHub show one surface. `target` is the state from before this write's intent. */
export async function show<K extends SurfaceKind>(
  github: GitHub,
  target: Target,
  surface: Surface<K>,
  dashboard?: string,
): Promise<Written> {
  const { place, bot, shown, run } = target;
  const site = {
    octokit: await github.installation(place.installationId),
    repository: ownerAndRepo(place.repository),
    botLogin: bot.login,
    id: shown[surface.key]?.id,
    unsure: shown[surface.key]?.unsure ?? false,
    askedAt: run.status === "running" ? run.askedAt : Number.POSITIVE_INFINITY,
    inherited: target.branch.landed.some((attempt) => !target.attempts[attempt]),
    page: dashboard && `${dashboard}/targets/${target.id}`,
  };
  try {
    return await writers[surface.kind as K](site, surface);
  } catch (error) {
    await outwaitDoubt(error);
    throw asRefusal(error, site.unsure) ?? error;
  }
}
