import { Readable } from "node:stream";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { describe, expect } from "vitest";
import { csv } from "../../cli/csv.ts";
import { writeExport } from "../../cli/target/export-file.ts";
import { logs } from "../../cli/target/logs.ts";
import { exportAll, importAll, setAside } from "../../cli/target/move.ts";
import { abort, steer } from "../../cli/target/orders.ts";
import { replay, show, verify } from "../../cli/target/receipts.ts";
import { status } from "../../cli/target/status.ts";
import { usage } from "../../cli/target/usage.ts";
import { readConfig } from "../../src/config/config.ts";
import { accountFrom, billOf } from "../../src/core/bill.ts";
import type { Receipt } from "../../src/core/receipt.ts";
import { summaryOf } from "../../src/core/summary.ts";
import { Board } from "../../src/ledger/board.ts";
import { hashOf } from "../../src/ledger/chain.ts";
import { Grants } from "../../src/ledger/grants.ts";
import { Memory } from "../../src/ledger/memory.ts";
import { queuePrefix } from "../../src/ledger/queues.ts";
import { Repositories } from "../../src/ledger/repositories.ts";
import { Streams } from "../../src/ledger/streams.ts";
import { close, delegate, issueHas } from "../core/snapshots.ts";
import { finished, running, Story } from "../core/story.ts";
import { test } from "../ledger/redis.ts";
import { deskOn } from "./desk.ts";

const { repository } = running().target.place;
const name = `${repository}#7`;
const json = { json: true };
const stream = "factory:receipts:42-7";

async function keep(redis: Redis, { target, receipts, now }: Story) {
  await new Streams(redis).append(
    target.id,
    { target: undefined, hash: target.id },
    receipts,
    true,
    summaryOf(target, now),
  );
}

async function damage(redis: Redis, seq: number) {
  const entries = await redis.xrange(stream, "-", "+");
  await redis.del(stream);
  for (const [id, [, body = "", , hash = ""]] of entries) {
    await redis.xadd(stream, id, "body", id === `${seq}-0` ? `${body} ` : body, "hash", hash);
  }
}

function spending(model?: string) {
  const story = running();
  const { attempt } = story;
  story.put({ type: "attempt.start", attempt, base: "base", prompt: "deliver-v1", model });
  return story.put({ type: "attempt.measure", attempt, usage: { input: 3e6, cached: 2e6, output: 1e5 } });
}

function fault(code: string, detail = "") {
  return { problem: { code, detail: expect.stringContaining(detail) } };
}

test("status keeps a title's control characters from the terminal, and finds a name in any case", async ({
  connect,
}) => {
  const redis = connect();
  const title = "Hi\u001b[2J\u009b\u202e\nthere";
  await keep(redis, new Story().sees(issueHas({ title }), ...delegate));
  const { run } = deskOn(redis);

  for (const typed of [undefined, repository.toUpperCase(), `https://github.com/${repository}/issues/7`]) {
    expect((await run((desk) => status(desk, typed, {}))).out).toMatch(/#7 .*Hi\[2J there$/m);
  }
  const { out } = await run((desk) => status(desk, undefined, json));
  expect([JSON.parse(out)[0].title, out]).toEqual([title, expect.stringMatching(/^[ -~]+\n$/)]);
  await expect(run((desk) => status(desk, `${repository}#9`, {}))).rejects.toMatchObject(fault("target_unknown"));
  await expect(run((desk) => abort(desk, repository, {}))).rejects.toMatchObject(fault("name_invalid"));
});

test("a replay ends where a decision did, and before one that a bad link may have cut", async ({ connect }) => {
  const redis = connect();
  const story = running();
  const started = story.target.version;
  await keep(redis, story.sees(close).hears("help"));
  const { run, json: read } = deskOn(redis);
  const at = (to: number) => read((desk) => replay(desk, name, { to, json: true }));

  for (let to = 1; to <= started; to++) expect(await at(to)).toMatchObject({ version: started });
  const early = await run((desk) => replay(desk, name, { to: 3 }));
  expect(early).toMatchObject({
    out: expect.stringContaining("working"),
    warned: expect.stringContaining(`${started}`),
  });
  expect(await run((desk) => replay(desk, name, { to: started }))).toMatchObject({ warned: "" });

  const last = story.target.version;
  await damage(redis, last);
  expect(await at(started)).toMatchObject({ version: started });
  expect((await at(last - 1)).commands).toEqual({});
});

test("a damaged chain is named, and fails what reads it", async ({ connect }) => {
  const redis = connect();
  await keep(redis, spending());
  const { run } = deskOn(redis);
  expect(await run((desk) => verify(desk, name, {}))).toMatchObject({
    code: 0,
    out: expect.stringMatching(/none broken/),
  });
  await expect(run((desk) => replay(desk, name, { to: 999 }))).rejects.toMatchObject(fault("argument_invalid"));

  await damage(redis, 4);
  const verdict = { code: 1, out: expect.stringContaining(`${name}: the first bad link is receipt 4.`) };
  expect(await run((desk) => verify(desk, undefined, {}))).toMatchObject(verdict);
  await expect(run((desk) => replay(desk, name, { to: 3 }))).rejects.toMatchObject(fault("chain_broken", "receipt 4"));
  await expect(run((desk) => replay(desk, name, { to: 4 }))).rejects.toMatchObject(fault("chain_broken", "receipt 4"));
  await expect(run((desk) => show(desk, name, {}))).rejects.toMatchObject(fault("chain_broken", "receipt 4"));
  expect(await run((desk) => usage(desk, undefined, {}))).toMatchObject({ code: 1 });
  const exported = await run(exportAll);
  expect(exported).toMatchObject({ code: 1, warned: expect.stringContaining("receipt 4") });
  expect(exported.out).not.toMatch(/"kind":"(target|clocks)"/);
});

test("orders are recorded with no worker, and one that cannot be obeyed fails", async ({ connect }) => {
  const redis = connect();
  await keep(redis, running());
  const { run, json: read } = deskOn(redis);
  await expect(run((desk) => steer(desk, name, " \r\n", {}))).rejects.toMatchObject(fault("argument_invalid"));
  await expect(run((desk) => steer(desk, name, "Hi", { issue: 9 }))).rejects.toMatchObject(fault("argument_invalid"));
  expect((await run((desk) => steer(desk, name, "\ufeffUse\r\ntabs", {}))).warned).toContain("No worker");
  expect(await read((desk) => abort(desk, name, json))).toMatchObject({ run: "stopped" });
  await expect(run((desk) => abort(desk, name, {}))).rejects.toMatchObject(fault("target_idle", "stopped"));
  expect(await read((desk) => status(desk, name, json))).toMatchObject({
    steers: [{ text: "Use\ntabs", delivered: false }],
    troubles: [{ code: "aborted_by_admin" }],
  });
});

test("logs says so when a log is gone, or an attempt never was", async ({ connect }) => {
  const redis = connect();
  const story = spending();
  const remains = {
    change: undefined,
    refusedHosts: [],
    keptUntil: undefined,
    usage: { input: 9, cached: 0, output: 9 },
  };
  await keep(
    redis,
    story.put({ type: "attempt.end", attempt: story.attempt, ending: finished("blocked"), ...remains }),
  );
  const { run } = deskOn(redis, { FACTORY_DATA: import.meta.dirname });
  expect(await run((desk) => logs(desk, name, {}))).toMatchObject({
    code: 1,
    warned: expect.stringContaining("store"),
  });
  await expect(run((desk) => logs(desk, name, { attempt: "2" }))).rejects.toMatchObject(fault("argument_invalid"));
});

describe("a move", () => {
  async function exported(redis: Redis) {
    await keep(redis, new Story().sees(issueHas({ title: "Grüße\u2028🦓" }), ...delegate));
    const memory = new Memory(redis);
    for (const text of ["A zebra", "A yak"]) await memory.note(42, { id: text, text });
    await memory.forget(42, (await memory.entries(42))[0]?.id);
    const repositories = new Repositories(redis);
    await repositories.epoch();
    await repositories.witness({ installationId: 1, repositoryId: 42 }, 5000);
    await repositories.markSwept(1, 6000);
    await repositories.disable(43, "acme/old");
    const grant = { target: "42-7", attempt: "a", model: "m", tokenBudget: 1000 };
    const reservation = await new Grants(redis).reserve(grant, { input: 1, output: 20 });
    if (typeof reservation === "object" && "settle" in reservation)
      await reservation.settle({ input: 7, cached: 0, output: 3 });

    const { run } = deskOn(redis);
    const [{ out: file }, board] = [await run(exportAll), await new Board(redis).all()];
    await redis.flushall();
    return { file, board, run, take: (text: string) => run((desk) => importAll(desk, Readable.from([text]), json)) };
  }

  test("round-trips byte for byte, rebuilds the board, enqueues what is due, and can be repeated", async ({
    connect,
  }) => {
    const redis = connect();
    const { file, board, run, take } = await exported(redis);
    expect(file).not.toContain("zebra");

    expect(JSON.parse((await take(`\ufeff${file.replaceAll("\n", "\r\n")}`)).out)).toMatchObject({ imported: 2 });
    expect(JSON.parse((await take(file)).out)).toEqual({ imported: 0, present: 2, refused: [] });
    expect((await run(exportAll)).out).toBe(file);
    expect(await new Board(redis).all()).toEqual(board);
    expect(await new Memory(redis).entries(42)).toMatchObject([{ text: "A yak" }]);
    expect(await new Repositories(redis).isDisabled(43)).toBe(true);
    expect(await new Grants(redis).used("a")).toEqual({ input: 7, cached: 0, output: 3 });
    for (const queue of ["attempt-codex", "reconcile", "mirror"]) {
      expect(await new Queue(queue, { connection: redis, prefix: queuePrefix }).getWaitingCount(), queue).toBe(1);
    }
  });

  test("an older export undoes nothing, and a newer one adds what is new", async ({ connect }) => {
    const redis = connect();
    const { file, run, take } = await exported(redis);
    await take(file);
    await run((desk) => abort(desk, name, {}));
    await new Memory(redis).forget(42);
    const { out: newer } = await run(exportAll);
    expect((await take(file)).code).toBe(0);
    expect((await run(exportAll)).out).toBe(newer);

    await redis.flushall();
    await take(file);
    await take(newer);
    expect((await run(exportAll)).out).toBe(newer);
  });

  test("a different history is refused and left as it is", async ({ connect }) => {
    const redis = connect();
    const { file, take } = await exported(redis);
    await keep(redis, running());
    const before = await redis.xrange(stream, "-", "+");
    expect(await take(file)).toMatchObject({ code: 1, warned: expect.stringContaining("target 42-7") });
    expect([await redis.xrange(stream, "-", "+"), await redis.get("factory:epoch")]).toEqual([before, null]);
  });

  test.for<[string, (file: string) => string, string]>([
    ["is empty", () => "", "empty"],
    ["is something else", () => "name,age\n", "does not begin"],
    ["is cut short", (file) => file.replace(/.*\n$/, ""), "cut short"],
    ["is cut within a line", (file) => file.slice(0, file.indexOf("Grüße")), "cannot be read"],
    ["lacks a line", (file) => file.replace(/.*"memory".*\n/, ""), "digest"],
    ["has a changed receipt and text", (file) => file.replace("Grüße", "Hi").replace("A yak", "A cow"), "digest"],
  ])("an export that %s fails, and nothing altered gets in", async ([, alter, detail], { connect }) => {
    const redis = connect();
    const { file, run, take } = await exported(redis);
    await expect(take(alter(file))).rejects.toMatchObject(fault("export_invalid", detail));
    expect(await redis.keys("*")).toEqual([]);
    await take(file);
    expect((await run(exportAll)).out).toBe(file);
  });

  test("an export of a newer format is refused", async ({ connect }) => {
    const { file, take } = await exported(connect());
    await expect(take(file.replace('"format":1', '"format":2'))).rejects.toMatchObject(fault("format_newer", "2"));
  });

  test.for([
    ["not JSON", "first bad link is receipt 1"],
    ["null", "first bad link is receipt 1"],
    ['{"format":1,"seq":1,"type":"memory.committed"}', "receipt"],
    ['{"format":2,"seq":1}', "Upgrade Factory"],
  ])("a chain that has good hashes and the body %s is refused", async ([body, why], { connect }) => {
    const redis = connect();
    const links = (origin: string) => [{ body, hash: hashOf(origin, body) }];
    const parts = Readable.from([
      { kind: "target", id: "42-7", links: links("42-7") },
      { kind: "memory", id: 42, links: links("factory:memory:42"), texts: {} },
    ]);
    const { code, warned } = await deskOn(redis).run((desk) => importAll(desk, Readable.from(writeExport(parts)), {}));
    expect([code, await redis.keys("*")]).toEqual([1, []]);
    expect(warned.trim().split("\n")).toEqual(Array(2).fill(expect.stringContaining(why)));
  });

  test("an export mends a damaged chain only if no later receipt is lost by it", async ({ connect }) => {
    const redis = connect();
    const { file, run, take } = await exported(redis);
    await take(file);
    await run((desk) => abort(desk, name, {}));
    const { out: whole } = await run(exportAll);

    await damage(redis, 2);
    expect(JSON.parse((await take(file)).out)).toMatchObject({ imported: 1, refused: [] });
    expect((await run(exportAll)).out).toBe(whole);

    await redis.del(stream);
    expect(await take(file)).toMatchObject({ code: 1, warned: expect.stringContaining("does not mend") });
    expect((await run((desk) => status(desk, undefined, {}))).out).toMatch(
      /#7 +held.*#7: Stored receipts are damaged/s,
    );
    await take(whole);
    expect((await run(exportAll)).out).toBe(whole);
    expect(await new Board(redis).all()).toMatchObject([{ stage: "stopped" }]);
    await expect(run((desk) => setAside(desk, name, {}))).rejects.toMatchObject(fault("argument_invalid", "sound"));
  });
});

describe("usage", () => {
  const FACTORY_PRICES = "Big = 2/0.5/10,\r\n small=1/.1/1";

  test("prices cached input apart, and never shows an unknown cost as 0", async ({ connect }) => {
    const redis = connect();
    await keep(redis, spending("big"));
    const priced = await deskOn(redis, { FACTORY_PRICES }).run((desk) => usage(desk, repository, {}));
    expect(priced.out).toMatch(/1970-01 +3,000,000 +2,000,000 +100,000 +4.00 USD +0 +-$/m);

    const { run, json: read } = deskOn(redis);
    expect((await read((desk) => usage(desk, name, json))).total).toMatchObject({ cost: null, unpriced: ["big"] });
    expect(await run((desk) => usage(desk, undefined, { by: "Model", csv: true }))).toMatchObject({
      out: "model,input,cached,output,cost,currency\r\nbig,3000000,2000000,100000,unknown,USD\r\n",
      warned: expect.stringContaining("big"),
    });
    for (const options of [{ by: "colour" }, { month: "2027-13" }]) {
      await expect(run((desk) => usage(desk, undefined, options))).rejects.toMatchObject(fault("argument_invalid"));
    }
  });

  test("each token counts once, in the month when it was recorded, and the supervisor's count too", () => {
    const [january, february] = [Date.UTC(2027, 0, 31, 23, 59), Date.UTC(2027, 1, 1)];
    const used = (input: number) => ({ input, cached: 0, output: 0 });
    const receipts = [
      { type: "decision.outdated", at: january, model: "small", usage: used(1e6) },
      { type: "attempt.started", at: january, attempt: "a", model: "big" },
      { type: "attempt.measured", at: january, attempt: "a", usage: used(1e6) },
      { type: "attempt.finished", at: february, attempt: "a", usage: used(3e6) },
      { type: "run.merged", at: february, pullRequest: 8 },
    ] as Receipt[];
    const accounts = [accountFrom("a/b", receipts), accountFrom("a/b", receipts.slice(0, 1))];
    const prices = readConfig({ FACTORY_PRICES }).FACTORY_PRICES ?? new Map();

    expect(billOf(accounts, prices, ["month"]).rows).toMatchObject([
      { key: { month: "2027-01" }, cost: 4, merged: 0 },
      { key: { month: "2027-02" }, cost: 4, merged: 1 },
    ]);
    expect(billOf(accounts, prices, ["pull-request"], "2027-02").rows).toMatchObject([
      { key: { "pull-request": "a/b#8" }, input: 4e6, cost: 7 },
    ]);
  });

  test.for(["big=1/2", "big=-1/0/1", "big=1/1/1,BIG=2/2/2", "big=1,5/1/1"])("the prices %s are refused", (prices) => {
    expect(() => readConfig({ FACTORY_PRICES: prices })).toThrow(/FACTORY_PRICES: /);
  });

  test("no cell of a CSV is a formula", () => {
    expect(csv([["=1+1", " @a", "-a/b", 'a,"b"', "a;+1", 5]])).toBe(`'=1+1,' @a,'-a/b,"a,""b""","a;'+1",5\r\n`);
  });
});
