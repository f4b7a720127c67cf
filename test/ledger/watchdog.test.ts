import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { pino } from "pino";
import { expect, vi } from "vitest";
import { attemptJobs } from "../../src/core/due.ts";
import { type Job, queueOf } from "../../src/core/job.ts";
import { Fault } from "../../src/core/problem.ts";
import { Board } from "../../src/ledger/board.ts";
import { Capacity } from "../../src/ledger/capacity.ts";
import { Fleet } from "../../src/ledger/fleet.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Queues, queuePrefix } from "../../src/ledger/queues.ts";
import { streamKey } from "../../src/ledger/streams.ts";
import { work } from "../../src/ledger/workers.ts";
import type { Services } from "../../src/steps/services.ts";
import { tendFlaws } from "../../src/steps/tend-flaws.ts";
import { driveTargets } from "../../src/steps/watchdog/drive-targets.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { delegate } from "../core/snapshots.ts";
import { Story } from "../core/story.ts";
import { test } from "./redis.ts";

const id = "42-7";
const log = pino({ level: "silent" });
const patiently = { timeout: 10_000, interval: 5 };

async function partsOn(redis: Redis) {
  const queues = new Queues(redis, log);
  const ledger = new Ledger(redis, queues, log, await Secrets.open());
  return { ledger, queues, log, fleet: new Fleet(redis), capacity: new Capacity(redis) } as Services;
}

async function delegated({ ledger }: Services) {
  const story = new Story();
  const put = vi.spyOn(story, "put");
  story.sees(...delegate);
  for (const [input] of put.mock.calls) await ledger.apply(id, input);
}

test("promise 9: a job that is missing is made again, and one that keeps killing its workers is not", async ({
  connect,
}) => {
  const redis = connect();
  const parts = await partsOn(redis);
  await delegated(parts);
  const live = async () => attemptJobs((await parts.ledger.read(id)) ?? expect.unreachable());
  const [job] = await live();
  const queue = new Queue(queueOf(job), { connection: redis, prefix: queuePrefix });
  const waiting = async () => (await queue.getWaiting()).map(({ data }) => data);

  await redis.del(await redis.keys(`${queuePrefix}:*`));
  await driveTargets(parts);
  expect(await waiting()).toEqual([job]);

  // Only its deduplication key is left.
  await redis.del(queue.toKey("1"), queue.toKey("wait"));
  await driveTargets(parts);
  expect(await waiting()).toEqual([job]);

  await redis.hset(queue.toKey(`${(await queue.getWaiting())[0].id}`), "stc", 21);
  const run = vi.fn();
  const worker = work({ kind: "attempt", concurrency: 1, routes: [job.route], run }, redis, parts.ledger, log);
  await vi.waitUntil(() => queue.getFailedCount(), patiently);
  await worker.close();
  await driveTargets(parts);

  expect(await parts.ledger.receipts(id)).toContainEqual(
    expect.objectContaining({ type: "task.held", problem: expect.objectContaining({ code: "infrastructure_failed" }) }),
  );
  expect([await live(), await waiting(), run.mock.calls]).toEqual([[], [], []]);
});

test("promise 9: a comment whose job stalled too often is postponed, not given up", async ({ connect }) => {
  const redis = connect();
  const parts = await partsOn(redis);
  await delegated(parts);
  const queue = new Queue("mirror", { connection: redis, prefix: queuePrefix });
  await redis.hset(queue.toKey(`${(await queue.getWaiting())[0].id}`), "stc", 21);

  const run = () => Promise.reject(new Error("GitHub is down"));
  const worker = work({ kind: "mirror", concurrency: 1, run }, connect(), parts.ledger, log);
  await vi.waitUntil(() => queue.getFailedCount(), patiently);
  await worker.close();

  const writes = (await parts.ledger.receipts(id)).filter(({ type }) => /^(write|surface)\./.test(type));
  expect(writes).toMatchObject([{ type: "write.postponed", key: "status", until: writes[0].at + 60_000 }]);
});

test("a target that can be read again gets one fresh look, whoever read it first", async ({ connect }) => {
  const redis = connect();
  const parts = { ...(await partsOn(redis)), board: new Board(redis) };
  await delegated(parts);
  const queue = new Queue("reconcile", { connection: redis, prefix: queuePrefix });
  await redis.rename(streamKey(id), "away");
  expect(await parts.ledger.read(id)).toBeUndefined();
  await redis.rename("away", streamKey(id));
  await parts.ledger.receipts(id);

  for (const looks of [[{ data: { address: { number: 7 } } }], []]) {
    await queue.drain();
    await tendFlaws(parts);
    expect(await queue.getWaiting()).toMatchObject(looks);
  }
});

test("promise 9: a command that failed for good is tried again, ever more slowly, up to a cap", async ({ connect }) => {
  const redis = connect();
  const { queues, ledger } = await partsOn(redis);
  const queue = new Queue("command", { connection: redis, prefix: queuePrefix });
  const run = vi.fn(() => Promise.reject(new Fault("github_too_old")));
  const worker = work({ kind: "command", concurrency: 1, run }, connect(), ledger, log);
  const unfinished = () => redis.exists(queue.toKey("de:C"));
  async function triesAfter(minutes: number) {
    await vi.waitUntil(async () => !(await unfinished()), patiently);
    await queues.revive(Date.now() + minutes * 60_000);
    await vi.waitUntil(async () => !(await unfinished()), patiently);
    return run.mock.calls.length;
  }

  await queues.add({ kind: "command", commentNodeId: "C" } as Job);
  const tries = [];
  for (const minutes of [0, 0, 1, 1, 2]) tries.push(await triesAfter(minutes));
  expect(tries).toEqual([2, 2, 3, 3, 4]);
  for (let count = 0; count < 12; count++) await triesAfter(10_000);
  expect([run.mock.calls.length, await queue.getFailedCount()]).toEqual([13, 0]);
  await worker.close();
});
