import { Hono } from "hono";
import { z } from "zod";
import { push } from "../acts/push.ts";
import { readCommit } from "../git/read.ts";
import type { Env } from "../hub.ts";
import { commitShape } from "../shapes/commits.ts";
import type { Shape } from "../shapes/shape.ts";
import { found, Refusal } from "../state/refusal.ts";
import { commitOf } from "./commits.ts";
import { pageOf } from "./page.ts";
import { bodyOf, repositoryOf, writersAct } from "./request.ts";

const newRef = z.object({ ref: z.string().regex(/^refs\/(heads|tags)\/./), sha: z.string().length(40) });

export const refRoutes = new Hono<Env>()
  .get("/branches", (c) => {
    const branches = [...repositoryOf(c, "contents").git.refs]
      .filter(([ref]) => ref.startsWith("refs/heads/"))
      .map(
        ([ref, sha]): Shape<"short-branch"> => ({
          name: ref.slice("refs/heads/".length),
          commit: { sha },
          protected: false,
        }),
      );
    return c.json(pageOf(c, branches));
  })
  .get("/branches/:name{.+}", async (c) => {
    const { git } = repositoryOf(c, "contents");
    const name = c.req.param("name");
    const sha = git.branch(name);
    if (!sha) throw new Refusal(404, "Branch not found");
    const commit = commitShape(c.var.hub, await readCommit(git, sha));
    return c.json({ name, commit, protected: false } satisfies Shape<"branch-with-protection">);
  })
  .on("GET", ["/git/ref/:name{.+}", "/git/refs/:name{.+}"], (c) => {
    const ref = `refs/${c.req.param("name")}`;
    return c.json(refShape(ref, found(repositoryOf(c, "contents").git.refs.get(ref))));
  })
  .post("/git/refs", async (c) => {
    const repository = repositoryOf(c, "contents");
    const act = writersAct(c, repository);
    const { ref, sha } = await bodyOf(c, newRef);
    await commitOf(repository, sha);
    await push(act, repository, async () => {
      if (repository.git.refs.has(ref)) throw new Refusal(422, "Reference already exists");
      const { failed } = await repository.git.run(["update-ref", ref, sha], { reject: false });
      if (failed) throw new Refusal(422, `${ref} is not a valid ref name.`);
    });
    return c.json(refShape(ref, sha), 201);
  })
  .delete("/git/refs/:name{.+}", async (c) => {
    const repository = repositoryOf(c, "contents");
    const ref = `refs/${c.req.param("name")}`;
    await push(writersAct(c, repository), repository, async () => {
      if (!repository.git.refs.has(ref)) throw new Refusal(422, "Reference does not exist");
      if (ref === `refs/heads/${repository.defaultBranch}`) throw new Refusal(422, "Cannot delete the default branch");
      await repository.git.run(["update-ref", "-d", ref]);
    });
    return c.body(null, 204);
  });

function refShape(ref: string, sha: string): Shape<"git-ref"> {
  return { ref, object: { type: "commit", sha } };
}
