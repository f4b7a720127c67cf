import { Hono } from "hono";
import { z } from "zod";
import { rewrite, write } from "../acts/writing.ts";
import { changedFiles } from "../git/diff.ts";
import type { Act, Env, Hub } from "../hub.ts";
import { pullShape, reviewCommentShape, reviewShape } from "../shapes/pulls.ts";
import type { Shape } from "../shapes/shape.ts";
import type { PullRequest, Review, ReviewComment } from "../state/records.ts";
import { found, invalid, Refusal } from "../state/refusal.ts";
import { announce } from "../webhooks/announce.ts";
import { pageOf } from "./page.ts";
import { range } from "./pulls.ts";
import { actOf, bodyOf, bodyText, type Call, commentText, pullRequestOf, writersAct } from "./request.ts";

const states = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED", COMMENT: "COMMENTED" } as const;

const remark = z.object({ body: commentText, path: z.string(), line: z.int().min(1).optional() });
const reply = z.object({ body: commentText, in_reply_to: z.int() });
const submission = z.object({
  event: z.enum(["APPROVE", "REQUEST_CHANGES", "COMMENT"]),
  body: bodyText.default(""),
  commit_id: z.string().optional(),
  comments: z.array(remark).default([]),
});
const reviewRequest = z.object({
  reviewers: z.array(z.string()).default([]),
  team_reviewers: z.array(z.string()).default([]),
});

type Remark = z.infer<typeof remark> & { inReplyTo?: number };

const dismissed = new WeakSet<Review>();

export function verdictOf(review: Review): string {
  return dismissed.has(review) ? "DISMISSED" : review.state;
}

export const reviewRoutes = new Hono<Env>()
  .basePath("/pulls/:number")
  .get("/reviews", (c) => c.json(pageOf(c, pullRequestOf(c).pull.reviews).map((it) => shown(c.var.hub, it))))
  .post("/reviews", async (c) => {
    const pullRequest = pullRequestOf(c);
    const act = actOf(c);
    const { event, body, commit_id, comments } = await bodyOf(c, submission);
    if (event !== "COMMENT" && act.actor === pullRequest.author) {
      throw invalid({ code: "unprocessable", message: "Can not approve or request changes on your own pull request" });
    }
    if (event !== "APPROVE" && !body && comments.length === 0) throw invalid({ field: "body", code: "missing_field" });
    await requireInDiff(pullRequest, comments);

    const review = addReview(act, pullRequest, states[event], body, commit_id);
    for (const comment of comments) addComment(act, pullRequest, review, comment);
    return c.json(reviewShape(act.hub, review));
  })
  .put("/reviews/:id", async (c) => {
    const [pullRequest, review] = reviewOf(c);
    const act = writersAct(c, pullRequest.repository);
    const { body } = await bodyOf(c, reply.pick({ body: true }));
    if (rewrite(act, review, body)) note(act, pullRequest, review, "edited");
    return c.json(shown(act.hub, review));
  })
  .put("/reviews/:id/dismissals", async (c) => {
    const [pullRequest, review] = reviewOf(c);
    const act = writersAct(c, pullRequest.repository);
    await bodyOf(c, z.object({ message: commentText }));
    if (review.state === "COMMENTED") throw new Refusal(422, "Can not dismiss a commented pull request review");
    dismissed.add(review);
    note(act, pullRequest, review, "dismissed");
    return c.json(shown(act.hub, review));
  })
  .post("/requested_reviewers", async (c) => {
    const pullRequest = pullRequestOf(c);
    const act = writersAct(c, pullRequest.repository);
    const { reviewers, team_reviewers } = await bodyOf(c, reviewRequest);
    const accounts = reviewers.flatMap((login) => act.hub.store.account(login) ?? []);
    const collaborators = accounts.filter(({ login }) => pullRequest.repository.roles.has(login));
    if (collaborators.length < reviewers.length || team_reviewers.length > 0) {
      throw new Refusal(422, "Reviews may only be requested from collaborators.");
    }
    if (accounts.includes(pullRequest.author)) {
      throw new Refusal(422, "Review cannot be requested from pull request author.");
    }
    pullRequest.pull.requestedReviewers = [...new Set([...pullRequest.pull.requestedReviewers, ...accounts])];
    return c.json(pullShape(act.hub, pullRequest), 201);
  })
  .get("/reviews/:id/comments", (c) => {
    const [{ pull }, review] = reviewOf(c);
    return list(
      c,
      pull.reviewComments.filter((comment) => comment.review === review),
    );
  })
  .get("/comments", (c) => list(c, pullRequestOf(c).pull.reviewComments))
  .post("/comments", async (c) => {
    const pullRequest = pullRequestOf(c);
    const fields = await bodyOf(c, z.union([reply, remark]));
    if ("in_reply_to" in fields)
      return commentAlone(c, pullRequest, replyTo(pullRequest, fields.in_reply_to, fields.body));
    await requireInDiff(pullRequest, [fields]);
    return commentAlone(c, pullRequest, fields);
  })
  .post("/comments/:id/replies", async (c) => {
    const pullRequest = pullRequestOf(c);
    const { body } = await bodyOf(c, reply.pick({ body: true }));
    return commentAlone(c, pullRequest, replyTo(pullRequest, Number(c.req.param("id")), body));
  });

function reviewOf(c: Call): [PullRequest, Review] {
  const pullRequest = pullRequestOf(c);
  return [pullRequest, found(pullRequest.pull.reviews.find(({ id }) => id === Number(c.req.param("id"))))];
}

function shown(hub: Hub, review: Review): Shape<"pull-request-review"> {
  return { ...reviewShape(hub, review), state: verdictOf(review) };
}

function list(c: Call, comments: ReviewComment[]): Response {
  return c.json(pageOf(c, comments).map((comment) => reviewCommentShape(c.var.hub, comment)));
}

function replyTo({ pull }: PullRequest, id: number, body: string): Remark {
  const { path, line, inReplyTo = id } = found(pull.reviewComments.find((comment) => comment.id === id));
  return { body, path, line, inReplyTo };
}

/** GitHub wraps a lone comment in a review of its own. */
function commentAlone(c: Call, pullRequest: PullRequest, fields: Remark): Response {
  const act = actOf(c);
  const comment = addComment(act, pullRequest, addReview(act, pullRequest, "COMMENTED", ""), fields);
  return c.json(reviewCommentShape(act.hub, comment), 201);
}

async function requireInDiff(pullRequest: PullRequest, remarks: Remark[]): Promise<void> {
  const files = await changedFiles(pullRequest.repository.git, range(pullRequest));
  if (remarks.every(({ path }) => files.some(({ filename }) => filename === path))) return;
  throw invalid({
    resource: "PullRequestReviewComment",
    field: "path",
    code: "invalid",
    message: "could not be resolved",
  });
}

function addReview(act: Act, pullRequest: PullRequest, state: Review["state"], body: string, sha?: string): Review {
  const review = { ...write(act, body), state, sha: sha ?? pullRequest.pull.head.sha };
  pullRequest.pull.reviews.push(review);
  pullRequest.pull.requestedReviewers = pullRequest.pull.requestedReviewers.filter((one) => one !== act.actor);
  pullRequest.updatedAt = review.createdAt;
  note(act, pullRequest, review, "submitted");
  return review;
}

function note(act: Act, pullRequest: PullRequest, review: Review, action: string): void {
  announce(act, pullRequest.repository, "pull_request_review", {
    action,
    review: { ...reviewShape(act.hub, review), state: verdictOf(review).toLowerCase() },
    pull_request: pullShape(act.hub, pullRequest),
  });
}

function addComment(act: Act, pullRequest: PullRequest, review: Review, fields: Remark): ReviewComment {
  const comment = {
    ...write(act, fields.body),
    review,
    path: fields.path,
    line: fields.line,
    inReplyTo: fields.inReplyTo,
  };
  pullRequest.pull.reviewComments.push(comment);
  announce(act, pullRequest.repository, "pull_request_review_comment", {
    action: "created",
    comment: reviewCommentShape(act.hub, comment),
    pull_request: pullShape(act.hub, pullRequest),
  });
  return comment;
}
