import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { Redis } from "ioredis";
import { expect } from "vitest";
import { exportAll, importAll } from "../../cli/target/move.ts";
import { status } from "../../cli/target/status.ts";
import { usage } from "../../cli/target/usage.ts";
import { readAttemptId } from "../../src/core/attempt-id.ts";
import { decide } from "../../src/core/decide.ts";
import { evolve } from "../../src/core/evolve.ts";
import { endOf } from "../../src/ledger/chain.ts";
import { Memory } from "../../src/ledger/memory.ts";
import { Vault } from "../../src/ledger/vault.ts";
import { deskOn } from "../cli/desk.ts";
import { test } from "../ledger/redis.ts";

// What `record.ts` stored. If a change fails these tests, mend the change: deployments hold data like this.
const read = (name: string) => readFileSync(join(import.meta.dirname, "format-1", name), "utf8");
const parse = (text: string) => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
const file = read("export.jsonl");
const parts = parse(file);
const artifacts = parse(read("artifacts.jsonl"));
const json = { json: true };

function linksOf(target: string) {
  return parts.find(({ kind, id }) => kind === "target" && id === target).links;
}

async function imported(redis: Redis) {
  const admin = deskOn(redis);
  const tally = await admin.json((desk) => importAll(desk, Readable.from([file]), json));
  expect(tally).toEqual({ imported: 7, present: 0, refused: [] });
  return admin;
}

test("histories of format 1 show what they showed when they were recorded", async ({ connect }) => {
  const redis = connect();
  const admin = await imported(redis);
  const shown = {};
  for (const { title, repository, number } of await admin.json((desk) => status(desk, undefined, json))) {
    shown[title] = await admin.json((desk) => status(desk, `${repository}#${number}`, json));
  }
  const attempts = (...states: string[]) => states.map((state) => ({ state }));

  expect(shown).toMatchObject({
    Greet: {
      stage: "merged",
      pullRequest: 2,
      done: 1,
      total: 1,
      attempts: attempts("approved", "approved", "approved"),
    },
    "Build a cart": {
      stage: "ready",
      operator: "maintainer",
      done: 2,
      total: 2,
      tasks: [{ title: "Add wheels" }, { title: "Add a basket" }],
      attempts: { length: 3 },
    },
    Count: {
      stage: "ready",
      steers: [{ author: "maintainer", text: "Count to two", delivered: true }],
      attempts: attempts("aborted", "approved"),
    },
    "Paint the door": { stage: "stopped", done: 0, pullRequest: null, troubles: [{ code: "aborted" }] },
    "Build a shop": { inquiry: null, live: 0, pullRequest: null, attempts: { length: 1 } },
    "Who is greeted?": { inquiry: null, live: 0, attempts: { length: 3 } },
  });

  const recorded = parse(read("usage.jsonl"));
  expect(recorded.map(({ title }) => ({ title, usage: shown[title].usage }))).toEqual(recorded);
  const { total } = await admin.json((desk) => usage(desk, undefined, json));
  expect(total).toMatchObject({ merged: 1, input: recorded.reduce((sum, { usage }) => sum + usage.input, 0) });
  expect(await new Memory(redis).entries(parts.find(({ kind }) => kind === "memory").id)).toContainEqual(
    expect.objectContaining({ scope: "repository", text: "Greetings are in lower case" }),
  );
  expect((await admin.run(exportAll)).out, "the export of what was imported").toBe(file);
});

test("an attempt's stored outcome of format 1 still ends it as it did", () => {
  const outcomes = artifacts.filter(({ path }) => path.endsWith("/outcome.json"));
  const endings = ["attempt.finished", "attempt.reported", "attempt.aborted"];
  expect(outcomes.length).toBeGreaterThan(10);
  for (const { path, text } of outcomes) {
    const [attempt] = path.split("/");
    const receipts = linksOf(readAttemptId(attempt).target).map(({ body }) => JSON.parse(body));
    const { seq, at, usage } = receipts.find((one) => one.attempt === attempt && endings.includes(one.type));
    const before = receipts.slice(0, seq - 1).reduce(evolve, undefined);
    const { ending, change } = evolve(before, receipts[seq - 1]).attempts[attempt];

    const { target } = decide(before, { type: "attempt.end", attempt, ...JSON.parse(text), usage }, at);
    expect(target.attempts[attempt], path).toMatchObject({ ending, change });
  }
});

test("an archived chain of format 1 is found and read", async () => {
  const [, id] = artifacts.find(({ path }) => path.startsWith("receipts/")).path.split("/");
  const load = async (...names: string[]) => Buffer.from(artifacts.find(({ path }) => path === names.join("/")).text);
  expect(await new Vault({ load }).links(id, endOf(id, linksOf(id)))).toEqual(linksOf(id));
});
