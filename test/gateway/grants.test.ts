import { assert, expect } from "vitest";
import { Grants } from "../../src/ledger/grants.ts";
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
  assert(typeof reservation === "object");
  const usage = { input: 800, cached: 300, output: 50 };
  await reservation.settle(usage);
  await reservation.settle(usage);

  await grants.revoke(grant.attempt);
  expect(await grants.used(grant.attempt)).toEqual(usage);

  await grants.issue(grant, minute);
  expect(await grants.find(first)).toBeUndefined();
  expect(await grants.reserve(grant, { input: 200, output: 100 })).toBe("spent");
});

test("parallel reservations never promise more than the budget", async ({ grants }) => {
  const grant = aGrant({ tokenBudget: 1000 });
  const all = await Promise.all([1, 2, 3].map(() => grants.reserve(grant, { input: 100, output: 500 })));
  expect(all).toMatchObject([{ output: 500 }, { output: 300 }, "busy"]);
});
