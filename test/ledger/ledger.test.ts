import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { pino } from "pino";
import { expect } from "vitest";
import { Board } from "../../src/ledger/board.ts";
import { hashOf } from "../../src/ledger/chain.ts";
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

test.for<[string, (links: Links) => Links, (length: number) => number]>([
  ["altered", (links) => links.map((link) => link.map((field) => field.replace("maintainer", "outsider"))), () => 2],
  ["without one receipt", (links) => links.toSpliced(2, 1), () => 3],
  ["out of order", (links) => links.toSpliced(3, 2, ...links.slice(3, 5).reverse()), () => 4],
  ["cut at its start", (links) => links.slice(1), () => 1],
  ["cut at its end", (links) => links.slice(0, -2), (length) => length - 1],
  ["deleted", () => [], () => 1],
])("a chain that is %s names its first bad link, and stops alone", async ([, damage, badOf], { connect }) => {
  const redis = connect();
  const warm = ledgerOn(redis);
  await warm.apply(id, trigger());
  await warm.read(id);
  await redis.sadd("factory:busy", "42-8");
  const links = (await redis.xrange(stream, "-", "+")).map(([, fields]) => fields);
  await redis.del(stream);
  for (const [index, link] of damage(links).entries()) await redis.xadd(stream, `${index + 1}-0`, ...link);
  const left = await redis.xlen(stream);

  const problem = { code: "chain_broken", detail: expect.stringContaining(`is receipt ${badOf(links.length)}.`) };
  await expect(ledgerOn(redis).receipts(id)).rejects.toMatchObject({ problem });
  expect(await warm.read(id)).toBeUndefined();
  for (const input of [trigger(), shown("late")])
    expect(await warm.apply(id, input)).toEqual({ refusal: "unreadable" });
  expect([await redis.xlen(stream), await warm.busy()]).toEqual([left, ["42-8"]]);
});

test.for(["MINID", "DEL"])("a ledger that has the state cached sees a cut by %s itself", async (how, { connect }) => {
  const redis = connect();
  const ledger = ledgerOn(redis);
  await ledger.apply(id, trigger());
  await ledger.read(id);
  await (how === "DEL" ? redis.del(stream) : redis.xtrim(stream, "MINID", "2-0"));
  expect(await ledger.apply(id, trigger())).toEqual({ refusal: "unreadable" });
});

test("a receipt of a newer format is refused, and the target goes on once it can be read", async ({ connect }) => {
  const redis = connect();
  const ledger = ledgerOn(redis);
  await ledger.apply(id, trigger());
  const end = await redis.hget("factory:ends", id);
  const [last, previous] = end.split(" ");
  const seq = Number(last) + 1;
  const body = JSON.stringify({ format: 2, type: "run.merged", seq, at: 1 });
  await redis.xadd(stream, `${seq}-0`, "body", body, "hash", hashOf(previous, body));
  await redis.hset("factory:ends", id, `${seq} ${hashOf(previous, body)}`);

  expect(await ledger.apply(id, shown("late"))).toEqual({ refusal: "unreadable" });
  await expect(ledger.receipts(id)).rejects.toThrow(/newer format.*upgrade Factory/s);
  expect(await new Board(redis).all()).toMatchObject([{ stage: "held", problems: ["format_newer"] }]);

  await redis.multi().xdel(stream, `${seq}-0`).hset("factory:ends", id, end).exec();
  expect(await ledger.read(id)).toMatchObject({ run: { status: "running" } });
  expect(await ledger.busy()).toEqual([id]);
});

test("one target's receipts do not verify as another's", async ({ connect }) => {
  const redis = connect();
  await ledgerOn(redis).apply(id, trigger());
  await redis.rename(stream, "factory:receipts:42-8");
  await expect(ledgerOn(redis).receipts("42-8")).rejects.toMatchObject({ problem: { code: "chain_broken" } });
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
