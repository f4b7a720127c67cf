import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { Teardown } from "../../cli/teardown.ts";
import { buildScenery } from "../../playground/scenery.ts";
import { Budget } from "../../src/github/budget.ts";
import { GitHub } from "../../src/github/github.ts";
import { createProbot } from "../../src/github/probot.ts";
import { Repositories } from "../../src/ledger/repositories.ts";
import { redeliver } from "../../src/steps/watchdog/redeliver.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { test } from "../ledger/redis.ts";

test("failed webhooks are sent again, so many a sweep, up to a cap, and never once taken", async ({ connect }) => {
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const { api, app, deliveries, requests } = (await buildScenery(teardown)).github;
  const redis = connect();
  const budget = new Budget(redis, { perMinute: 1, perHour: 1 });
  const probot = createProbot(app, api, budget, pino({ level: "silent" }));
  const parts = { github: new GitHub(probot, budget, await Secrets.open()), repositories: new Repositories(redis) };
  await parts.repositories.epoch();

  let up = false;
  const server = createServer((request, response) => {
    const event = request.headers["x-github-event"];
    if (event === "unanswered" && !up) response.destroy();
    else response.writeHead(up && event !== "poison" ? 202 : 503).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  teardown.add(() => void server.close());
  deliveries.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  async function send(event: string, times = 1) {
    for (let count = 0; count < times; count++) deliveries.send(event, {});
    await deliveries.idle();
  }
  async function sweep() {
    const before = requests.length;
    await redeliver(parts);
    await deliveries.idle();
    return requests.slice(before).filter(({ method }) => method === "POST").length;
  }

  for (const event of ["mended", "poison", "unanswered"]) await send(event);
  await send("refused", 55);
  up = true;
  await deliveries.replay(deliveries.all[0]);
  await send("fine", 60);

  const asked = [];
  for (let count = 0; count < 5; count++) asked.push(await sweep());
  expect(asked).toEqual([50, 7, 1, 1, 0]);
  expect(new Set(deliveries.all.map(({ event, answers }) => `${event} ${answers}`))).toEqual(
    new Set(["mended 503,202", "poison 503,503,503,503", "unanswered 0,202", "refused 503,202", "fine 202"]),
  );

  // Once they are behind the mark, two pages of history cost one request.
  for (const earlier of deliveries.log) earlier.at -= 600_000;
  await redis.set("factory:epoch", 1000);
  const before = requests.length;
  await sweep();
  expect(requests.slice(before)).toEqual([{ method: "GET", path: "/app/hook/deliveries", status: 200 }]);
});
