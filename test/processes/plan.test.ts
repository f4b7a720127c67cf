import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { approve, decide, report, write } from "../../playground/model/steps.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { queuePrefix } from "../../src/ledger/queues.ts";
import { surroundings } from "./command.ts";

test("a plan and a run take a large issue to a ready pull request, though a worker is killed while it files", async () => {
  const scenery = await surroundings();
  const { command, startRedis, github, model, maintainer, until } = scenery;
  const { issues } = github.repository;
  const { url: REDIS_URL } = await startRedis();
  const [server, doomed] = [command(["serve"], { REDIS_URL }), command(["worker"], { REDIS_URL })];
  github.deliverTo(await server.webhookUrl());
  await untilDiscovered(scenery);

  model.script(report("There is only a README."));
  model.script(
    decide("apply_plan", [
      { title: "Add the cart" },
      { title: "Add the till", body: "A till.\n\n## Blocked by\n\n- #99\n\nParent: #1", dependsOn: ["Add the cart"] },
    ]),
  );
  // It dies when GitHub has made the second sub-issue, before it has heard so.
  github.events.on("request", () => issues.length === 3 && doomed.child.kill("SIGKILL"));
  const issue = await maintainer.opens({ title: "Build a shop" });
  await maintainer.comments(issue, "/factory plan");
  expect(await doomed.child).toMatchObject({ signal: "SIGKILL" });
  expect(issues[2]).toMatchObject({ parent: null, blockedBy: [] });

  // Its locks would take seconds to lapse.
  const redis = new Redis(REDIS_URL);
  onTestFinished(() => redis.disconnect());
  expect(await redis.del(await redis.keys(`${queuePrefix}:*:lock`))).toBeGreaterThan(0);
  command(["worker"], { REDIS_URL });
  await until(() => github.comments(issue).join().includes("split #1 into 2 sub-issues"));

  const filed = { state: "open", parent: { number: 1 }, labels: [{ name: "ready-for-agent" }] };
  expect(issues.slice(1)).toMatchObject([
    { ...filed, title: "Add the cart", blockedBy: [] },
    { ...filed, title: "Add the till", blockedBy: [{ number: 2 }] },
  ]);

  model.script(write("cart.txt", "Cart\n"), approve("Added the cart."));
  model.script(write("till.txt", "Till\n"), approve("Added the till."));
  await maintainer.comments(issue, "/factory run");
  await until(() => github.status(issue)?.includes("ready for review"));

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["cart.txt", "till.txt"] }]);
  expect([github.unknownRoutes, model.unscripted]).toEqual([[], []]);
}, 90_000);
