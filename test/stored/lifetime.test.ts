import { readdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, vi } from "vitest";
import { consult } from "../../cli/deployment.ts";
import { logs } from "../../cli/target/logs.ts";
import { exportAll, setAside } from "../../cli/target/move.ts";
import { steer } from "../../cli/target/orders.ts";
import { verify } from "../../cli/target/receipts.ts";
import { status } from "../../cli/target/status.ts";
import { usage } from "../../cli/target/usage.ts";
import { Teardown } from "../../cli/teardown.ts";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import { readConfig } from "../../src/config/config.ts";
import { Finished } from "../../src/ledger/finished.ts";
import { queuePrefix } from "../../src/ledger/queues.ts";
import { dashboardRoutes } from "../../src/server/dashboard/routes.ts";
import { archiveFinished } from "../../src/steps/archive-finished.ts";
import { expireArtifacts } from "../../src/steps/expire-artifacts.ts";
import { tendFlaws } from "../../src/steps/tend-flaws.ts";
import { deskOn } from "../cli/desk.ts";
import { test, type World } from "../support/world.ts";

const json = { json: true };
const inDays = (days: number) => Date.now() + days * 86_400_000;

async function backstage(world: World) {
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const foundation = await consult(readConfig({ ...world.env, REDIS_URL: world.redisUrl }), teardown);
  const parts = { ...foundation, log: pino({ level: "silent" }) };
  const id = `${world.github.repository.id}-1`;
  async function page() {
    const answer = await dashboardRoutes(parts.config, parts).request(`/targets/${id}`, {
      headers: { host: "localhost" },
    });
    return `${answer.status} ${await answer.text()}`;
  }
  return {
    parts,
    page,
    admin: deskOn(world.redis, { FACTORY_DATA: world.data }),
    name: `${world.github.repo}#1`,
    id,
  };
}

test("promise 8: a finished target leaves Redis, stays stopped, and comes back when a writer asks", async ({
  world,
}) => {
  const { maintainer, model, github, redis, data } = world;
  const { parts, page, admin, name, id } = await backstage(world);
  const isInRedis = async () => (await redis.exists(`factory:receipts:${id}`)) === 1;
  model.script(run("echo first-words"), write("a.txt", "a\n"), approve("Added a"));
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();
  await archiveFinished(parts, inDays(31));
  expect(await isInRedis(), "with a run").toBe(true);
  await maintainer.comments(issue, "/factory abort");
  await world.settle();

  await archiveFinished(parts, inDays(29));
  const [worker] = await parts.fleet.workers();
  await parts.fleet.beat({ ...worker, id: "other", seenAt: 0 });
  await archiveFinished(parts, inDays(31));
  expect(await isInRedis(), "too soon, or with a worker that has another folder").toBe(true);
  await redis.hdel("factory:fleet:workers", "other");

  await archiveFinished({ ...parts, artifacts: { ...parts.artifacts, save: async () => {} } }, inDays(31));
  expect(await isInRedis(), "with a store that loses it").toBe(true);
  async function save(...given) {
    await parts.artifacts.save(...given);
    await admin.run((desk) => steer(desk, name, "Meanwhile", {}));
  }
  expect(await new Finished(redis, { ...parts.artifacts, save }).archive(id, inDays(1))).toBe(false);
  await world.sweep();

  const views = () =>
    Promise.all([
      admin.json((desk) => status(desk, name, json)),
      admin.run((desk) => logs(desk, name, {})),
      admin.json((desk) => usage(desk, undefined, json)),
      admin.run(exportAll).then(({ out }) => out.match(/.*"kind":"target".*/g)),
    ]);
  const before = await views();
  await archiveFinished(parts, inDays(31));
  for (const key of (await redis.keys(`*${id}*`)).filter((key) => !key.startsWith(queuePrefix))) {
    expect(await redis.ttl(key), key).toSatisfy((ttl) => ttl !== -1 && ttl <= 7 * 86_400);
  }
  expect((await redis.hstrlen("factory:archived", id)) + (await redis.hstrlen("factory:ends", id))).toBeLessThan(500);
  expect(await parts.board.all()).toEqual([]);
  expect(await views()).toEqual(before);

  expect(await page()).toMatch(/^200 .*Add a.*Added a/s);

  await maintainer.edits(issue, { body: "Still labelled" });
  await world.sweep();
  expect(await parts.ledger.read(id)).toMatchObject({ runs: 1, run: { status: "stopped" } });

  await archiveFinished(parts, inDays(31));
  await expireArtifacts(parts, inDays(999));
  expect([await isInRedis(), (await parts.artifacts.folders()).sort()]).toEqual([false, ["audits", "receipts"]]);
  await rename(join(data, "artifacts/receipts"), join(data, "away"));
  expect((await admin.run((desk) => verify(desk, name, {}))).out).toContain("archived receipts cannot be read");
  expect(await page()).toMatch(/^500 .*archived receipts cannot be read/s);
  await rename(join(data, "away"), join(data, "artifacts/receipts"));

  model.script(write("b.txt", "b\n"), approve("Heeded the steer"));
  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(model.requests.at(-1).text).toContain("Meanwhile");
  expect(await admin.json((desk) => status(desk, undefined, json))).toMatchObject([{ stage: "ready", done: 1 }]);
  expect([await isInRedis(), await parts.board.archived(), github.pullRequests().length]).toEqual([true, [], 1]);
});

test("promise 8: an archived issue that is reopened starts nothing until a writer asks", async ({ world }) => {
  const { maintainer, model, github } = world;
  const { parts, id } = await backstage(world);
  model.script(until(new Promise(() => {})), approve("Never said"));
  const issue = await maintainer.delegates({ title: "Add a" });
  await model.asked(1);
  await maintainer.closes(issue);
  await world.settle();
  const archive = async () => {
    // The last edit of the status comment waits for a timer.
    await vi.waitUntil(async () => (await parts.ledger.busy()).length === 0, 30_000);
    await archiveFinished(parts, inDays(31));
    expect(await parts.board.archived()).toMatchObject([{ id }]);
  };

  await archive();
  await maintainer.edits(issue, { state: "open" });
  await world.sweep();
  expect(await parts.ledger.read(id)).toMatchObject({ runs: 1, run: { status: "stopped" } });

  await archive();
  model.script(write("a.txt", "a\n"), approve("Added a"));
  await maintainer.unlabels(issue);
  await maintainer.labels(issue);
  await world.settle();
  expect(await parts.ledger.read(id)).toMatchObject({ runs: 2 });
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);
});

test("promise 10: a cut chain stops its target alone, says so once, and can be set aside", async ({ world }) => {
  const { maintainer, model, github, redis, data } = world;
  const { parts, page, admin, name, id } = await backstage(world);
  const issue = await maintainer.opens({ title: "Build a cart" });
  for (const title of ["Add wheels", "Add a basket"]) await maintainer.opensUnder(issue, { title });
  model.script(write("wheels.txt", "four\n"), approve("Added wheels"));
  model.script(run("sleep 8201"), until(new Promise(() => {})), approve("Never said"));
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await model.asked(3);
  await world.runs("sleep 8201");

  world.tolerate(/receipts cannot be read/);
  await redis.xtrim(`factory:receipts:${id}`, "MAXLEN", 3);
  await world.sweep();
  expect(world.processes("sleep 8201")).toEqual([]);
  await Promise.all([tendFlaws(parts), tendFlaws(parts)]);
  await maintainer.comments(issue, "/factory run");
  model.script(write("other.txt", "fine\n"), approve("Went on"));
  github.faults.webhooks("lose");
  await maintainer.delegates({ title: "Another" });
  await world.sweep();
  await tendFlaws(parts);
  expect(github.comments(issue).filter((body) => body.includes("first bad link is receipt 1."))).toHaveLength(1);
  expect(await admin.json((desk) => status(desk, undefined, json))).toMatchObject([
    { title: "Another", stage: "ready" },
    { title: "Build a cart", stage: "held", problems: ["chain_broken"] },
  ]);
  expect(await page()).toMatch(/^500 .*first bad link is receipt 1/s);

  await admin.run((desk) => setAside(desk, name, {}));
  expect(await readdir(join(data, "artifacts/receipts", id))).toEqual([expect.stringMatching(/^set-aside-/)]);
  await world.sweep();
  expect(await parts.ledger.read(id)).toMatchObject({ runs: 0 });

  model.script(write("basket.txt", "one\n"), approve("Added a basket"));
  await maintainer.comments(issue, "/factory run");
  await world.sweep();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["basket.txt", "wheels.txt"] }, {}]);
});
