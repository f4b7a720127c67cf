import { Hono } from "hono";
import { changedFiles, diff, emptyTree } from "../git/diff.ts";
import { log, mergeBase, readCommit, resolve } from "../git/read.ts";
import type { Env } from "../hub.ts";
import { commitShape } from "../shapes/commits.ts";
import type { Shape } from "../shapes/shape.ts";
import type { Repository } from "../state/records.ts";
import { found, Refusal } from "../state/refusal.ts";
import { pageOf } from "./page.ts";
import { repositoryOf, wantsMedia } from "./request.ts";

export const commitRoutes = new Hono<Env>()
  .get("/commits", async (c) => {
    const repository = repositoryOf(c, "contents");
    if (repository.git.refs.size === 0) throw new Refusal(409, "Git Repository is empty.");
    const { sha = "HEAD", path } = c.req.query();
    const commits = await log(repository.git, found(await resolve(repository, sha)), "--", ...(path ? [path] : []));
    return c.json(pageOf(c, commits).map((commit) => commitShape(c.var.hub, commit)));
  })
  .get("/commits/:sha/branches-where-head", async (c) => {
    const repository = repositoryOf(c, "contents");
    const sha = await commitOf(repository, c.req.param("sha"));
    const branches: Shape<"branch-short">[] = [...repository.git.refs]
      .filter(([ref, head]) => ref.startsWith("refs/heads/") && head === sha)
      .map(([ref]) => ({ name: ref.slice("refs/heads/".length), commit: { sha }, protected: false }));
    return c.json(branches);
  })
  .get("/commits/:ref{.+}", async (c) => {
    const repository = repositoryOf(c, "contents");
    const { git } = repository;
    const commit = await readCommit(git, await commitOf(repository, c.req.param("ref")));
    const range = [commit.parents[0] ?? emptyTree, commit.sha];
    if (wantsMedia(c, "diff")) return c.text(await diff(git, ...range));
    return c.json({ ...commitShape(c.var.hub, commit), files: await changedFiles(git, ...range) });
  })
  .get("/compare/:range{.+}", async (c) => {
    const repository = repositoryOf(c, "contents");
    const { git } = repository;
    const ends = await Promise.all(
      c.req
        .param("range")
        .split("...")
        .map((name) => resolve(repository, name)),
    );
    const [base, head] = [found(ends[0]), found(ends[1])];
    const common = found(await mergeBase(git, base, head));
    if (wantsMedia(c, "diff")) return c.text(await diff(git, common, head));

    const [ahead, behind] = await Promise.all([
      log(git, "--reverse", `${base}..${head}`),
      log(git, `${head}..${base}`),
    ]);
    const answer: Shape<"commit-comparison"> = {
      status: standing(ahead.length > 0, behind.length > 0),
      ahead_by: ahead.length,
      behind_by: behind.length,
      total_commits: ahead.length,
      base_commit: commitShape(c.var.hub, await readCommit(git, base)),
      merge_base_commit: commitShape(c.var.hub, await readCommit(git, common)),
      commits: ahead.slice(-250).map((commit) => commitShape(c.var.hub, commit)),
      files: (await changedFiles(git, common, head)).slice(0, 300),
    };
    return c.json(answer);
  });

export async function commitOf(repository: Repository, ref: string): Promise<string> {
  const sha = await resolve(repository, ref);
  if (!sha) throw new Refusal(422, `No commit found for SHA: ${ref}`);
  return sha;
}

function standing(ahead: boolean, behind: boolean): Shape<"commit-comparison">["status"] {
  if (ahead) return behind ? "diverged" : "ahead";
  return behind ? "behind" : "identical";
}
