import { pino } from "pino";
import { expect, vi } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import type { Person } from "../../playground/person.ts";
import { Queues, queuePrefix } from "../../src/ledger/queues.ts";
import type { Sweep } from "../../src/steps/watchdog/schedule.ts";
import { test, type World } from "../support/world.ts";

const work = [write("a.txt", "a\n"), approve("Added a")];

/** The requests of a sweep that the clock began. */
async function routineSweep({ redis, github, settle }: World) {
  const before = github.requests.length;
  const queues = new Queues(redis, pino({ level: "silent" }));
  const sweep: Sweep = { kind: "discovery", routine: true };
  await queues.add(sweep);
  await queues.close();
  await settle();
  return github.requests.slice(before).map(({ path }) => path.split("/").at(-1));
}

function rewrites(person: Person, { id }: { id: number }, body: string) {
  return person.calls("PATCH", `/issues/comments/${id}`, { body });
}

test("a sweep pays for nothing that was heard, and finds what was not", async ({ world }) => {
  const { maintainer, outsider, github, redis } = world;
  expect(await routineSweep(world)).toEqual(["graphql"]);

  const blocker = await maintainer.opens({ title: "First" });
  const targets = [];
  for (const title of "abcde") targets.push(await maintainer.delegates({ title, body: "Blocked by #1" }));
  await world.settle();
  for (const target of targets) await maintainer.comments(target, "/factory abort");
  const heard = await maintainer.comments(targets[4], "Not yet");
  await world.settle();
  // The survey, the two lists, and one question about the latest events of all five.
  expect(await routineSweep(world)).toEqual(["graphql", "issues", "comments", "graphql"]);
  expect(await redis.keys("factory:watch*")).toEqual([]);
  expect(await redis.smembers("factory:busy")).toEqual([]);

  // Over a page of changes, a trigger that leaves its issue looking the same, and a sweep that dies half-way.
  github.faults.webhooks("lose");
  github.clock.offsetMs = 1000;
  await maintainer.unlabels(targets[0]);
  await maintainer.labels(targets[0]);
  await maintainer.comments(targets[0], "/factory status");
  await maintainer.unlabels(targets[1]);
  await maintainer.labels(targets[1]);
  const early = await maintainer.delegates({ title: "Early", body: "Blocked by #1" });
  for (let count = 0; count < 101; count++) await maintainer.comments(await maintainer.opens({ title: "Noise" }), "Hm");
  const help = await maintainer.comments(blocker, "/factory help");
  const mended = await maintainer.comments(targets[2], "/factory stats");
  const forged = await outsider.comments(targets[3], "Hm");
  github.clock.offsetMs = 2000;
  await rewrites(maintainer, mended, "/factory status");
  await rewrites(maintainer, forged, "/factory run");
  await rewrites(maintainer, heard, "/factory run");
  world.tolerate(/had to skip/);
  github.faults.fail({ status: 502, path: /issues\/comments$/ });
  const swept = await redis.hgetall("factory:swept");
  await routineSweep(world);
  expect(await redis.hgetall("factory:swept")).toEqual(swept);
  await routineSweep(world);

  const starts = async (issue) => (await world.receipts(issue)).filter((type) => type === "run.started").length;
  expect(await Promise.all([...targets, early].map(starts))).toEqual([2, 2, 1, 1, 1, 1]);
  // An edit loses no command that was never heard of, gives an outsider none, and adds none to a comment that was.
  expect([help, mended, forged, heard].map(github.reactions)).toEqual([["eyes"], ["eyes"], [], []]);
});

test("promises 6 and 7: a target outlasts an outage and the loss of Redis", async ({ world }) => {
  const { maintainer, model, github, redis } = world;
  await maintainer.pushes("main", "Add a check", ".github/factory.yml", "checks: ['true']\n");
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();

  // Factory's own comment, push and pull request bring no snapshot.
  github.faults.fail({ status: 502, body: /query Snapshot/ });
  await routineSweep(world);
  expect(github.requests.filter(({ status }) => status === 502)).toEqual([]);
  github.faults.clear();

  await world.stop();
  await maintainer.reruns(github.repository.checkRuns[0]);
  await github.deliveries.idle();
  github.faults.webhooks("lose", { times: 1 });
  const command = await maintainer.comments(github.pullRequests()[0], "/factory status");
  await world.restart();
  await world.settle();
  await world.sweep();
  expect((await world.receipts(issue)).filter((type) => type === "check.rerequested")).toHaveLength(1);
  expect(github.reactions(command)).toEqual(["eyes"]);

  // GitHub's times are whole seconds, so what was said in the second of the loss counts as new.
  const second = Math.floor(Date.now() / 1000);
  await vi.waitUntil(() => Date.now() >= (second + 1) * 1000, 5000);
  world.tolerate(/lost its data/);
  await redis.flushall();
  await world.complained(/lost its data/);
  await world.settle();
  expect(await redis.zcard(`${queuePrefix}:discovery:repeat`)).toBe(1);
  expect(await redis.exists("factory:epoch")).toBe(1);
  expect(await redis.keys("factory:receipts:*")).toEqual([]);

  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(await world.receipts(issue)).toContain("run.started");
  expect(github.comments(issue)).toEqual([expect.stringContaining("ready for review")]);
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);
  expect(model.requests).toHaveLength(2);
});
