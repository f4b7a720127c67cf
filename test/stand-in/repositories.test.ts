import { expect } from "vitest";
import { requireSignatures } from "../../playground/github/git/signatures.ts";
import { test } from "./fixture.ts";

test("a ruleset takes only what GitHub signed, which is the App's commit that names nobody", async ({ world }) => {
  const { github, app, maintainer, clone } = world;
  await requireSignatures(github.store.repositories[0].git, "factory/*");
  const { git, commit } = await clone(app.token);
  const { sha: parent, commit: first } = (await app("GET commits/main")).body;
  const request = { message: "Empty", tree: first.tree.sha, parents: [parent] };
  const author = { name: "A", email: "a@example.com" };

  const made = [await app("POST git/commits", request), await app("POST git/commits", { ...request, author })];
  made.push(await maintainer("POST git/commits", request));
  expect(made.map(({ body }) => body.verification.verified)).toEqual([true, false, false]);

  await commit("a.txt", "a");
  await expect(git("push", "origin", "HEAD:refs/heads/factory/one")).rejects.toThrow(/GH013.*verified signatures/s);
  await git("push", "origin", "HEAD:refs/heads/other");
  await git("fetch", "origin", made[0].body.sha);
  await git("push", "origin", "FETCH_HEAD:refs/heads/factory/one");
});

test("a tree with a flaw is refused", async ({ world }) => {
  const file = { path: "a", mode: "100644", type: "blob" };
  const entries = [
    { ...file, sha: "1".repeat(40) },
    { ...file, content: "a", sha: "1".repeat(40) },
    { ...file, content: "a", mode: "100600" },
    { ...file, content: "a", path: ".git/config" },
    { ...file, content: "a", path: ".github/workflows/ci.yml" },
  ];
  const answers = await Promise.all(entries.map((entry) => world.app("POST git/trees", { tree: [entry] })));
  expect(answers.map(({ status }) => status)).toEqual([422, 422, 422, 422, 403]);
});

test("a former name redirects, and a transfer ends the old installation", async ({ world }) => {
  const { github, app, mint, clone } = world;
  github.rename("gadgets");
  expect((await app("POST issues", { title: "Moved" })).body.url).toContain("/acme/gadgets/");
  await clone(app.token);

  github.transfer("globex");
  expect([(await app("GET issues/1")).status, (await mint()).status]).toEqual([404, 404]);
});

test("an Enterprise Server answers only under /api", async ({ world }) => {
  world.github.becomeEnterprise();
  const routes = ["GET /user", "GET /api/v3/user", "POST /graphql", "POST /api/v3/graphql", "POST /api/graphql"];
  const query = { query: "{ viewer { login } }" };
  const answers = routes.map((route) => world.maintainer(route, route.startsWith("POST") ? query : undefined));
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([404, 200, 404, 404, 200]);
});
