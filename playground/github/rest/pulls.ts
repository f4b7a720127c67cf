import { Hono } from "hono";
import { z } from "zod";
import { requireAuthorOrWriter } from "../access/caller.ts";
import { editIssue } from "../acts/issues.ts";
import { changeBase, changeState, merge, openPullRequest } from "../acts/pulls.ts";
import { changedFiles, diff } from "../git/diff.ts";
import { log } from "../git/read.ts";
import { mergedTree } from "../git/write.ts";
import type { Env } from "../hub.ts";
import { commitShape } from "../shapes/commits.ts";
import { pullShape } from "../shapes/pulls.ts";
import type { Shape } from "../shapes/shape.ts";
import { isPullRequest, type PullRequest } from "../state/records.ts";
import { listed, pageOf } from "./page.ts";
import { actOf, bodyOf, bodyText, pullRequestOf, repositoryOf, titleText, wantsMedia, writersAct } from "./request.ts";

const proposal = z.object({
  title: titleText,
  body: bodyText.nullish(),
  head: z.string(),
  base: z.string(),
  draft: z.boolean().default(false),
});
const change = proposal
  .pick({ title: true, body: true, base: true })
  .extend({ state: z.enum(["open", "closed"]) })
  .partial();
const mergeRequest = z.object({
  sha: z.string().optional(),
  merge_method: z.enum(["merge", "squash", "rebase"]).default("merge"),
  commit_title: z.string().optional(),
  commit_message: z.string().optional(),
});

export const pullRoutes = new Hono<Env>()
  .post("/pulls", async (c) => {
    const repository = repositoryOf(c, "pull_requests");
    const fields = await bodyOf(c, proposal);
    const head = fields.head.replace(`${repository.owner.login}:`, "");
    return c.json(pullShape(c.var.hub, await openPullRequest(actOf(c), repository, { ...fields, head })), 201);
  })
  .get("/pulls", (c) => {
    const { issues, owner } = repositoryOf(c, "pull_requests");
    const { head, base } = c.req.query();
    const pullRequests = issues
      .filter(isPullRequest)
      // GitHub ignores a head that does not name its owner.
      .filter(({ pull }) => !head?.includes(":") || head === labelOf(owner.login, pull.head.ref))
      .filter(({ pull }) => !base || base === pull.base.ref);
    return c.json(pageOf(c, listed(c, pullRequests)).map((pullRequest) => pullShape(c.var.hub, pullRequest)));
  })
  .get("/pulls/:number{[0-9]+}", async (c) => {
    const pullRequest = pullRequestOf(c);
    if (wantsMedia(c, "diff")) return c.text(await diff(pullRequest.repository.git, range(pullRequest)));
    return c.json({ ...pullShape(c.var.hub, pullRequest), ...(await mergeability(pullRequest)) });
  })
  .patch("/pulls/:number", async (c) => {
    const pullRequest = pullRequestOf(c);
    const act = actOf(c);
    requireAuthorOrWriter(act.actor, pullRequest.repository, pullRequest.author);
    const fields = await bodyOf(c, change);
    if (fields.base) await changeBase(act, pullRequest, fields.base);
    if (fields.state) await changeState(act, pullRequest, fields.state);
    editIssue(act, pullRequest, fields);
    return c.json(pullShape(act.hub, pullRequest));
  })
  .get("/pulls/:number/files", async (c) => {
    const pullRequest = pullRequestOf(c);
    const files: Shape<"diff-entry">[] = await changedFiles(pullRequest.repository.git, range(pullRequest));
    return c.json(pageOf(c, files));
  })
  .get("/pulls/:number/commits", async (c) => {
    const { repository, pull } = pullRequestOf(c);
    const commits = await log(repository.git, "--reverse", `${pull.base.sha}..${pull.head.sha}`);
    return c.json(pageOf(c, commits.slice(0, 250)).map((commit) => commitShape(c.var.hub, commit)));
  })
  .get("/pulls/:number/merge", (c) => c.body(null, pullRequestOf(c).pull.merge ? 204 : 404))
  .put("/pulls/:number/merge", async (c) => {
    const pullRequest = pullRequestOf(c, "contents");
    const sha = await merge(writersAct(c, pullRequest.repository), pullRequest, await bodyOf(c, mergeRequest));
    const answer: Shape<"pull-request-merge-result"> = {
      sha,
      merged: true,
      message: "Pull Request successfully merged",
    };
    return c.json(answer);
  });

/** A fork's head already names its owner. */
function labelOf(owner: string, ref: string): string {
  return ref.includes(":") ? ref : `${owner}:${ref}`;
}

export function range({ pull }: PullRequest): string {
  return `${pull.base.sha}...${pull.head.sha}`;
}

async function mergeability({ repository, state, pull }: PullRequest): Promise<Shape<"pull-request">> {
  if (state === "closed") return { mergeable: null, mergeable_state: "unknown" };
  const tree = await mergedTree(repository.git, pull.base.sha, pull.head.sha);
  return { mergeable: tree !== undefined, mergeable_state: tree ? "clean" : "dirty" };
}
