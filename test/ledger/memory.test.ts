import { expect } from "vitest";
import { memoryLimits } from "../../src/core/memory/entry.ts";
import { type Draft, Memory } from "../../src/ledger/memory.ts";
import { test } from "./redis.ts";

const draft: Draft = { scope: "task", owner: "1-7/7", source: { target: "1-7", attempt: "a" }, text: "A zebra" };

test("a note is kept once, in its own repository, and the oldest makes room", async ({ connect }) => {
  const memory = new Memory(connect());
  for (let n = 0; n <= memoryLimits.kept.note; n++) {
    for (const text of [`Note ${n}`, "Again"]) await memory.note(1, { id: `${n}`, text });
  }
  const texts = (await new Memory(connect()).entries(1)).map(({ text }) => text);
  expect(texts).toEqual(Array.from({ length: memoryLimits.kept.note }, (_, n) => `Note ${n + 1}`));
  expect(await memory.entries(2)).toEqual([]);
});

test("writers that race fill a scope exactly, and lessons and calls have caps", async ({ connect }) => {
  const [one, other] = [new Memory(connect()), new Memory(connect())];
  const racing = await Promise.all(Array.from({ length: 54 }, (_, n) => (n % 2 ? one : other).commit(1, draft)));
  expect(racing.filter(({ full }) => full)).toHaveLength(4);
  expect(await one.entries(1)).toHaveLength(memoryLimits.entriesPerScope);

  const lesson: Draft = { ...draft, proposed: { scope: "repository", owner: "" } };
  for (let n = 0; n < memoryLimits.lessonsPerAttempt; n++) await one.commit(2, lesson);
  expect((await one.commit(2, lesson)).full).toContain("5 lessons");

  for (let n = 0; n < memoryLimits.callsPerAttempt; n++) expect(await one.logAccess("a", "read", [])).toBe(true);
  expect(await other.logAccess("a", "read", [])).toBe(false);
});

test("a text or a receipt that was changed is refused", async ({ connect }) => {
  const redis = connect();
  const memory = new Memory(redis);
  const { id } = await memory.commit(1, draft);
  await redis.hset("factory:memory:1:beside", id, JSON.stringify({ text: "Forged" }));
  await expect(memory.entries(1)).rejects.toThrow("was changed");
  await redis.copy("factory:memory:1", "factory:memory:2");
  await expect(memory.entries(2)).rejects.toThrow("factory:memory:2, the first bad link is receipt 1");
});

test("a memory that was cut at its end, or deleted, is refused until its end is deleted too", async ({ connect }) => {
  const redis = connect();
  const memory = new Memory(redis);
  await memory.commit(1, draft);
  await memory.forget(1);
  const backup = await memory.dump(1);

  await redis.xdel("factory:memory:1", "2-0");
  for (const use of [() => memory.stubs(1), () => memory.commit(1, draft), () => memory.restore(1, backup)]) {
    await expect(use()).rejects.toThrow("the first bad link is receipt 2");
  }
  await redis.del("factory:memory:1", "factory:memory:1:beside");
  expect(await memory.repositories()).toEqual([1]);
  await expect(memory.dump(1)).rejects.toThrow("the first bad link is receipt 1");

  await redis.hdel("factory:ends:memory", "factory:memory:1");
  expect(await memory.restore(1, backup)).toBe("longer");
  expect(await memory.dump(1)).toEqual(backup);
});
