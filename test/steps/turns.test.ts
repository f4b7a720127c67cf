import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Turns } from "../../src/steps/turns.ts";

test("starts take their turns in order, and only so many at once", async () => {
  const turns = new Turns(2, 600_000);
  const begun: number[] = [];
  const all = [0, 1, 2, 3].map(() => turns.turn());
  for (const [index, turn] of all.entries()) void turn.begin().then(() => begun.push(index));
  await setImmediate();
  expect(begun).toEqual([0, 1]);

  all[1].end();
  all[1].end();
  await setImmediate();
  expect(begun).toEqual([0, 1, 2]);
});

test("a slow start holds up the next for no longer than its turn", async () => {
  const turns = new Turns(1, 10);
  await turns.turn().begin();
  await expect(turns.turn().begin()).resolves.toBeUndefined();
});
