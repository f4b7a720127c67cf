import { once } from "node:events";
import { createServer } from "node:http";
import { createNodeMiddleware, Webhooks } from "@octokit/webhooks";
import { expect, onTestFinished } from "vitest";
import { test } from "./fixture.ts";

/** The titles of opened issues, from the webhooks whose signature holds. */
async function listen(github) {
  const titles = [];
  const webhooks = new Webhooks({ secret: github.app.webhookSecret });
  webhooks.on("issues.opened", ({ payload }) => titles.push(payload.issue.title));
  const server = createServer(createNodeMiddleware(webhooks, { path: "/" })).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  github.deliverTo(`http://127.0.0.1:${server.address().port}/`);
  return titles;
}

test("signed webhooks can be lost, repeated, reordered and replayed", async ({ world: { github, maintainer } }) => {
  const titles = await listen(github);
  github.faults.webhooks("lose", { times: 1 });
  github.faults.webhooks("repeat", { event: "issues.opened", times: 1 });
  github.faults.webhooks("hold", { times: 2 });
  for (const title of ["lost", "twice", "first", "second"]) await maintainer("POST issues", { title });

  await github.deliveries.idle();
  await github.deliveries.release((held) => held.toReversed());
  await github.deliveries.replay(github.deliveries.all[0]);

  expect(titles).toEqual(["twice", "twice", "second", "first", "lost"]);
  expect(github.deliveries.all.map(({ answers }) => answers)).toEqual([[200], [200, 200], [200], [200]]);
});

test("a request can fail before or after it takes effect", async ({ world: { github, app } }) => {
  github.faults.fail({ method: "POST", path: /issues$/, status: 503, times: 2 });
  github.faults.fail({ method: "POST", path: /issues$/, status: 502, when: "after" });
  const statuses = [];
  for (const title of ["A", "B", "C", "D"]) statuses.push((await app("POST issues", { title })).status);

  expect(statuses).toEqual([503, 503, 502, 201]);
  expect(github.requests.slice(-4).map(({ status }) => status)).toEqual(statuses);
  expect((await app("GET issues")).body).toMatchObject([{ title: "D" }, { title: "C" }]);
});
