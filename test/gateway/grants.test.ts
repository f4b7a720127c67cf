import { randomUUID } from "node:crypto";
import { assert, expect } from "vitest";
import type { Budget } from "../../src/core/budget.ts";
import { type Grant, Grants } from "../../src/ledger/grants.ts";
import { aGrant, test } from "./rig.ts";

const minute = 60_000;

test("a token finds its grant, and Redis never holds the token", async ({ grants, redis }) => {
  const grant = aGrant();
  const token = await grants.issue(grant, minute);
  const [name, secret = ""] = token.split(".");

  expect(await grants.find(token)).toEqual(grant);
  expect(await grants.find(`${name}.guess`)).toBeUndefined();
  expect(await grants.find("")).toBeUndefined();
  const keys = await redis.keys("*");
  expect([...keys, ...(await redis.mget(keys))].join()).not.toContain(secret);
});

test("promise 2: a token dies with its attempt, and renewing does not bring it back", async ({ grants, redis }) => {
  const grant = aGrant();
  const token = await grants.issue(grant, minute);
  expect(await grants.renew(grant.attempt, minute)).toBe(true);

  await new Grants(redis).revoke(grant.attempt);

  expect(await grants.renew(grant.attempt, minute)).toBe(false);
  expect(await grants.find(token)).toBeUndefined();
});

test("a token lapses with its lease", async ({ grants }) => {
  const grant = aGrant();
  const token = await grants.issue(grant, minute);
  await grants.renew(grant.attempt, 1);
  await expect.poll(() => grants.find(token)).toBeUndefined();
});

test("usage is charged once, and outlives the token", async ({ grants }) => {
  const grant = aGrant({ tokenBudget: 1000 });
  const first = await grants.issue(grant, minute);
  const reservation = await grants.reserve(grant, { input: 10, output: 100 });
  assert(typeof reservation === "object" && "settle" in reservation);
  const usage = { input: 800, cached: 300, output: 50 };
  await reservation.settle(usage);
  await reservation.settle(usage);

  await grants.revoke(grant.attempt);
  expect(await grants.used(grant.attempt)).toEqual(usage);

  await grants.issue(grant, minute);
  expect(await grants.find(first)).toBeUndefined();
  expect(await grants.reserve(grant, { input: 200, output: 100 })).toMatchObject({ code: "token_budget_spent" });
});

test("parallel reservations never promise more than the budget", async ({ grants }) => {
  const grant = aGrant({ tokenBudget: 1000 });
  const all = await Promise.all([1, 2, 3].map(() => grants.reserve(grant, { input: 100, output: 500 })));
  expect(all).toMatchObject([{ output: 500 }, { output: 300 }, "busy"]);
});

function sharing(scope: Budget["scope"], tokens: number) {
  const shared = [{ scope, name: randomUUID(), tokens }];
  return () => aGrant({ shared });
}

async function spend(grants: Grants, grant: Grant, input: number, now?: number) {
  const reservation = await grants.reserve(grant, { input, output: 100 }, now);
  if (reservation === "busy" || "code" in reservation) return reservation;
  await reservation.settle({ input, cached: 0, output: 0 });
  return "paid";
}

test("promise 9: a target's attempts share its budget, and a refusal reserves nothing", async ({ grants }) => {
  const next = sharing("target", 1000);
  expect(await spend(grants, next(), 600)).toBe("paid");
  expect(await spend(grants, next(), 600)).toEqual({ code: "target_budget_spent", detail: expect.any(String) });
  expect(await spend(grants, next(), 300)).toBe("paid");
});

test("promise 9: an organisation's budget is spent until midnight UTC", async ({ grants }) => {
  const next = sharing("organisation", 1000);
  const midnight = Date.parse("2030-03-02T00:00:00Z");
  expect(await spend(grants, next(), 600, midnight - 86_400_000)).toBe("paid");
  expect(await spend(grants, next(), 600, midnight - 1)).toMatchObject({ code: "daily_budget_spent", until: midnight });
  expect(await spend(grants, next(), 600, midnight)).toBe("paid");
});

test("parallel attempts all get room in a shared budget, and together no more than it has", async ({ grants }) => {
  const next = sharing("target", 200_000);
  const demand = { input: 2000, output: 128_000 };
  const all = await Promise.all(Array.from({ length: 10 }, () => grants.reserve(next(), demand)));
  const outputs = all.map((one) => (typeof one === "object" && "output" in one ? one.output : 0));
  expect(Math.min(...outputs)).toBeGreaterThan(2000);
  expect(outputs.reduce((sum, output) => sum + output + demand.input, 0)).toBeLessThanOrEqual(200_000);
});
