import { expect } from "vitest";
import { Later } from "../../src/core/later.ts";
import { Budget } from "../../src/github/budget.ts";
import { test } from "../ledger/redis.ts";

test.for([
  { window: "minute", limits: { perMinute: 5, perHour: 100 }, ms: 60_000 },
  { window: "hour", limits: { perMinute: 100, perHour: 5 }, ms: 3_600_000 },
])("promise 9: two clients share one installation's writes for the $window", async ({ limits, ms }, { connect }) => {
  const [one, other] = [new Budget(connect(), limits), new Budget(connect(), limits)];
  const writes = await Promise.allSettled(Array.from({ length: 12 }, (_, n) => (n % 2 ? one : other).spendWrite(1)));

  const refusals = writes.flatMap((write) => (write.status === "rejected" ? [write.reason] : []));
  expect(refusals).toHaveLength(7);
  for (const refusal of refusals) {
    expect(refusal).toBeInstanceOf(Later);
    expect(refusal.delayMs).toBeGreaterThan(ms / 10);
    expect(refusal.delayMs).toBeLessThanOrEqual(ms);
  }
  await expect(other.spendWrite(2)).resolves.toBeUndefined();
});

test("a pause that one client was told of holds the other, for that installation alone", async ({ connect }) => {
  const limits = { perMinute: 5, perHour: 5 };
  const [one, other] = [new Budget(connect(), limits), new Budget(connect(), limits)];
  await one.pause(1, 600);
  await expect(other.heedPause(1)).rejects.toBeInstanceOf(Later);
  await expect(other.heedPause(2)).resolves.toBeUndefined();
});
