import { Hono } from "hono";
import { z } from "zod";
import { requireAuthorOrWriter } from "../access/caller.ts";
import { without } from "../acts/triage.ts";
import { rewrite, write } from "../acts/writing.ts";
import type { Act, Env } from "../hub.ts";
import { commentShape, issueShape, reactionShape } from "../shapes/issues.ts";
import type { Comment } from "../state/records.ts";
import { found } from "../state/refusal.ts";
import { announce } from "../webhooks/announce.ts";
import { renderedBody } from "./attachments.ts";
import { pageOf, since } from "./page.ts";
import { actOf, bodyOf, type Call, commentText, issueOf, permitted, queryOf, repositoryOf } from "./request.ts";

const text = z.object({ body: commentText });
const emoji = z.object({ content: z.enum(["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"]) });

export const commentRoutes = new Hono<Env>()
  .get("/issues/comments", (c) => {
    const comments = repositoryOf(c, "issues").issues.flatMap((issue) => issue.comments);
    return list(
      c,
      comments.sort((one, other) => one.id - other.id),
    );
  })
  .get("/issues/comments/:id", (c) => {
    const comment = commentOf(c);
    return c.json({ ...commentShape(c.var.hub, comment), ...renderedBody(c, comment.issue.repository, comment.body) });
  })
  .patch("/issues/comments/:id", async (c) => {
    const comment = commentOf(c);
    const act = editorsAct(c, comment);
    const changes = rewrite(act, comment, (await bodyOf(c, text)).body);
    if (changes) note(act, comment, { action: "edited", changes });
    return c.json(commentShape(act.hub, comment));
  })
  .delete("/issues/comments/:id", (c) => {
    const comment = commentOf(c);
    const act = editorsAct(c, comment);
    comment.issue.comments = without(comment.issue.comments, [comment]);
    act.hub.store.comments.delete(comment.id);
    note(act, comment, { action: "deleted" });
    return c.body(null, 204);
  })
  .get("/issues/comments/:id/reactions", (c) => {
    const wanted = c.req.query("content");
    const reactions = commentOf(c).reactions.filter(({ content }) => !wanted || content === wanted);
    return c.json(pageOf(c, reactions).map((reaction) => reactionShape(c.var.hub, reaction)));
  })
  .post("/issues/comments/:id/reactions", async (c) => {
    const { reactions } = commentOf(c);
    const { hub, actor } = actOf(c);
    const { content } = await bodyOf(c, emoji);
    const earlier = reactions.find((reaction) => reaction.author === actor && reaction.content === content);
    if (earlier) return c.json(reactionShape(hub, earlier));

    const reaction = { id: hub.store.nextId(), content, author: actor, createdAt: hub.clock.timestamp() };
    reactions.push(reaction);
    return c.json(reactionShape(hub, reaction), 201);
  })
  .delete("/issues/comments/:id/reactions/:reaction", (c) => {
    const comment = commentOf(c);
    const own = comment.reactions.filter(({ author }) => author === actOf(c).actor);
    const reaction = found(own.find(({ id }) => id === Number(c.req.param("reaction"))));
    comment.reactions = without(comment.reactions, [reaction]);
    return c.body(null, 204);
  })
  .get("/issues/:number/comments", (c) => list(c, issueOf(c).comments))
  .post("/issues/:number/comments", async (c) => {
    const issue = issueOf(c);
    const act = actOf(c);
    const comment = { ...write(act, (await bodyOf(c, text)).body), issue, reactions: [] };
    issue.comments.push(comment);
    act.hub.store.comments.set(comment.id, comment);
    note(act, comment, { action: "created" });
    return c.json(commentShape(act.hub, comment), 201);
  });

function commentOf(c: Call): Comment {
  const comment = found(c.var.hub.store.comments.get(Number(c.req.param("id"))));
  permitted(c, comment.issue);
  return comment;
}

function editorsAct(c: Call, comment: Comment): Act {
  const act = actOf(c);
  requireAuthorOrWriter(act.actor, comment.issue.repository, comment.author);
  return act;
}

function list(c: Call, comments: Comment[]): Response {
  const query = queryOf(c, z.object({ since }));
  const recent = comments.filter(({ updatedAt }) => Date.parse(updatedAt) >= query.since);
  return c.json(pageOf(c, recent).map((comment) => commentShape(c.var.hub, comment)));
}

function note(act: Act, comment: Comment, details: object): void {
  const { issue } = comment;
  issue.updatedAt = act.hub.clock.timestamp();
  announce(act, issue.repository, "issue_comment", {
    ...details,
    issue: issueShape(act.hub, issue),
    comment: commentShape(act.hub, comment),
  });
}
