import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { pino } from "pino";
import { expect } from "vitest";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Queues, queuePrefix } from "../../src/ledger/queues.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { delegate, issueHas } from "../core/snapshots.ts";
import { Story } from "../core/story.ts";
import { test } from "./redis.ts";

const id = "42-7";
const stream = `factory:receipts:${id}`;
const log = pino({ level: "silent" });
const secrets = await Secrets.open();

function ledgerOn(redis: Redis) {
  return new Ledger(redis, new Queues(redis, log), log, secrets);
}

function trigger(title = "Add a greeting") {
  return new Story().unseen(issueHas({ title }), ...delegate).reading();
}

function shown(key: string) {
  return { type: "write.done", key, fingerprint: key } as const;
}

function waiting(redis: Redis, kind: string) {
  return new Queue(kind, { connection: redis, prefix: queuePrefix }).getWaitingCount();
}

type Links = string[][];

test.for<[string, (links: Links) => Links, number]>([
  ["altered", (links) => links.map((link) => link.map((field) => field.replace("maintainer", "outsider"))), 2],
  ["removed", (links) => links.toSpliced(2, 1), 3],
  ["swapped with the next", (links) => links.toSpliced(3, 2, ...links.slice(3, 5).reverse()), 4],
])("a receipt that is %s is named as the first bad link", async ([, damage, bad], { connect }) => {
  const redis = connect();
  await ledgerOn(redis).apply(id, trigger());
  const links = (await redis.xrange(stream, "-", "+")).map(([, fields]) => fields);
  await redis.del(stream);
  for (const [index, link] of damage(links).entries()) await redis.xadd(stream, `${index + 1}-0`, ...link);

  const problem = { code: "chain_broken", detail: expect.stringContaining(`receipt ${bad} of target ${id}`) };
  await expect(ledgerOn(redis).read(id)).rejects.toMatchObject({ problem });
  await expect(ledgerOn(redis).apply(id, shown("late"))).rejects.toMatchObject({ problem });
});

test("one target's receipts do not verify as another's", async ({ connect }) => {
  const redis = connect();
  await ledgerOn(redis).apply(id, trigger());
  await redis.rename(stream, "factory:receipts:42-8");
  await expect(ledgerOn(redis).read("42-8")).rejects.toMatchObject({ problem: { code: "chain_broken" } });
});

test("racing applies from two ledgers lose nothing and double nothing", async ({ connect }) => {
  const [one, other] = [ledgerOn(connect()), ledgerOn(connect())];
  await one.apply(id, trigger());
  const before = await connect().xlen(stream);
  const keys = Array.from({ length: 60 }, (_, index) => `surface-${index}`);

  await Promise.all(keys.map((key, index) => (index % 2 ? one : other).apply(id, shown(key))));

  const target = await ledgerOn(connect()).read(id);
  expect(Object.keys(target?.shown ?? {}).sort()).toEqual(keys.sort());
  expect(target?.version).toBe(before + keys.length);
  expect([await one.read(id), await other.read(id)]).toEqual([target, target]);
});

test("promise 6: one trigger raced by two ledgers makes one attempt and one job", async ({ connect }) => {
  const [one, other] = [ledgerOn(connect()), ledgerOn(connect())];
  await Promise.all([one, other, one, other].map((ledger) => ledger.apply(id, trigger())));
  expect(Object.keys((await one.read(id))?.attempts ?? {})).toHaveLength(1);
  expect(await waiting(connect(), "attempt-codex")).toBe(1);
});

test("a refused input leaves nothing in Redis", async ({ connect }) => {
  const redis = connect();
  expect(await ledgerOn(redis).apply(id, new Story().reading())).toEqual({ refusal: "unknown_target" });
  expect(await redis.dbsize()).toBe(0);
});

test("a tick enqueues again the jobs that were lost", async ({ connect }) => {
  const redis = connect();
  const ledger = ledgerOn(redis);
  await ledger.apply(id, trigger());
  await redis.del(await redis.keys(`${queuePrefix}:*`));

  for (const busy of await ledger.busy()) await ledger.apply(busy, { type: "tick" });
  expect(await waiting(redis, "attempt-codex")).toBe(1);
});

test("the fold cache does not outlive Redis's data", async ({ connect }) => {
  const redis = connect();
  const [sooner, later] = [ledgerOn(redis), ledgerOn(redis)];
  await sooner.apply(id, trigger("Old"));
  await Promise.all([sooner.read(id), later.read(id)]);

  await redis.flushall();
  expect(await sooner.read(id)).toBeUndefined();

  // The new stream is as long as the one that `later` has cached.
  await sooner.apply(id, trigger("New"));
  expect((await later.read(id))?.issues[7]?.text?.title).toBe("New");
});
