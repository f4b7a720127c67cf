import { generateKeyPairSync } from "node:crypto";
import { Probot } from "probot";
import { expect } from "vitest";
import { test } from "./fixture.ts";

test("Probot signs in, writes as the bot and follows the pages", async ({ world: { github } }) => {
  const probot = new Probot({ appId: github.app.id, privateKey: github.app.privateKey, baseUrl: github.api });
  const octokit = await probot.auth(github.installationId);
  const repo = { owner: "acme", repo: "widgets" };
  await octokit.rest.issues.create({ ...repo, title: "One", labels: ["a", "b", "c"] });

  const labels = await octokit.paginate(octokit.rest.issues.listLabelsForRepo, { ...repo, per_page: 2 });
  const bot = await octokit.rest.users.getByUsername({ username: "factory[bot]" });

  expect(labels.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  expect(bot.data.type).toBe("Bot");
});

test("an App's JWT needs its key and a life of ten minutes at most", async ({ world: { as, jwt } }) => {
  const otherKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  expect((await as(await jwt())("GET /app")).body.slug).toBe("factory");
  for (const bad of [await jwt("11m"), await jwt("-1m"), await jwt("9m", otherKey)]) {
    expect((await as(bad)("GET /app")).status).toBe(401);
  }
});

test("an installation token can be narrowed, revoked and outlived", async ({ world: { github, as, mint, app } }) => {
  const { repository } = await github.createRepository("gadgets");
  const narrow = as((await mint({ repository_ids: [repository.id], permissions: { issues: "read" } })).body.token);

  expect((await mint({ permissions: { workflows: "write" } })).status).toBe(422);
  expect((await narrow("GET issues")).status).toBe(404);
  expect((await narrow("GET /repos/acme/gadgets/issues")).status).toBe(200);
  expect(await narrow("POST /repos/acme/gadgets/issues", { title: "No" })).toMatchObject({
    status: 403,
    body: { message: "Resource not accessible by integration" },
  });

  await narrow("DELETE /installation/token");
  expect((await narrow("GET /installation/repositories")).status).toBe(401);
  expect((await app("GET /installation/repositories")).body.total_count).toBe(2);
  github.clock.offsetMs = 3_600_000;
  expect((await app("GET issues")).status).toBe(401);
});

test("the App may write 80 times a minute", async ({ world: { github, app } }) => {
  for (let count = 0; count < 80; count++) await app("POST issues", { title: "Again" });
  const refused = await app("POST issues", { title: "Again" });

  expect(refused.status).toBe(403);
  expect(refused.headers.get("x-ratelimit-remaining")).toBe("4919");
  github.clock.offsetMs = Number(refused.headers.get("retry-after")) * 1000;
  expect((await app("POST issues", { title: "Again" })).body.number).toBe(81);
});

test("the App's calls and unknown routes are listed", async ({ world: { github, app, maintainer, as, clone } }) => {
  await clone(app.token);
  await maintainer("GET issues");
  await app("GET nonsense");

  expect((await as(undefined)("GET /_requests")).body).toEqual([
    { method: "POST", path: `/app/installations/${github.installationId}/access_tokens`, status: 201 },
    { method: "GET", path: "/repos/acme/widgets/nonsense", status: 404 },
  ]);
  expect(github.unknownRoutes).toEqual(["GET /repos/acme/widgets/nonsense"]);
});

test("a manifest is exchanged once for the App's secrets", async ({ world: { github, as } }) => {
  function submit(hook) {
    const manifest = JSON.stringify({
      url: "https://example.com",
      redirect_url: github.api,
      hook_attributes: { url: hook },
    });
    const target = `${github.api}/organizations/acme/settings/apps/new?state=abc`;
    return fetch(target, { method: "POST", body: new URLSearchParams({ manifest }), redirect: "manual" });
  }
  expect((await submit("http://localhost/hook")).status).toBe(422);
  const { searchParams } = new URL((await submit("https://example.com/hook")).headers.get("location"));
  const conversion = `POST /app-manifests/${searchParams.get("code")}/conversions`;

  expect(searchParams.get("state")).toBe("abc");
  expect((await as(undefined)(conversion)).body.pem).toBe(github.app.privateKey);
  expect((await as(undefined)(conversion)).status).toBe(404);
});
