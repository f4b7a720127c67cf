import type { Surface } from "../../core/surface.ts";
import { render } from "../../text/render.ts";
import { unless } from "../errors.ts";
import { marked, markerOf } from "../markers.ts";
import type { Site, Written } from "./writer.ts";

export async function writeThreadReply(site: Site, reply: Surface<"thread-reply">): Promise<Written> {
  const { octokit, repository, botLogin, unsure } = site;
  const pull = { ...repository, pull_number: reply.pullRequest };
  const all = unsure ? await octokit.paginate(octokit.rest.pulls.listReviewComments, { ...pull, per_page: 100 }) : [];
  if (all.some(({ user, body }) => user?.login === botLogin && markerOf(body) === reply.key)) return {};

  const body = marked(reply.key, render(reply.body));
  // The thread may have been deleted.
  await unless([404], octokit.rest.pulls.createReplyForReviewComment({ ...pull, comment_id: reply.thread, body }));
  return {};
}

export async function writeReviewRequest(
  { octokit, repository }: Site,
  { pullRequest, reviewers }: Surface<"review-request">,
): Promise<Written> {
  await octokit.rest.pulls.requestReviewers({
    ...repository,
    pull_number: pullRequest,
    reviewers: reviewers.slice(-15),
  });
  return {};
}
