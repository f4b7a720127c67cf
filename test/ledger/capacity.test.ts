import * as fc from "fast-check";
import { expect } from "vitest";
import { Capacity, type Claim, type Limit } from "../../src/ledger/capacity.ts";
import { test } from "./redis.ts";

const minute = 60_000;
/** A lease that has lapsed by the next call, as a dead worker's has. */
const lapsed = 0;

const all = (most: number): Limit => ({ scope: "all", most });
const org = (name: string, most: number): Limit => ({ scope: `org:${name}`, most });
const target = (name: string, most: number): Limit => ({ scope: "repository", most, as: name });

function claim(id: string, rank: number, ...limits: Limit[]): Claim<string> {
  return { id, rank, limits, holder: id };
}

test.for<[string, Claim<string>[], string[], Record<string, string[]>]>([
  [
    "lower rank goes first",
    [claim("a", 5, all(1)), claim("b", 9, all(1)), claim("c", 7, all(1))],
    ["a"],
    { a: ["c"], c: ["b"], b: [] },
  ],
  [
    "equal ranks go in order of arrival, and a repeat keeps its place",
    [claim("a", 1, all(1)), claim("z", 1, all(1)), claim("b", 1, all(1)), claim("z", 1, all(1))],
    ["a"],
    { a: ["z"], z: ["b"] },
  ],
  [
    "a repeat by a holder takes no more room",
    [claim("a", 1, all(2)), claim("a", 1, all(2)), claim("b", 2, all(2))],
    ["a", "a", "b"],
    {},
  ],
  [
    "a waiter that its own scope blocks does not block others",
    [
      claim("a", 1, all(2), org("x", 1)),
      claim("b", 2, all(2), org("x", 1)),
      claim("c", 3, all(2), org("y", 1)),
      claim("d", 4, all(2), org("z", 1)),
    ],
    ["a", "c"],
    { c: ["d"], a: ["b"] },
  ],
  [
    "holders with one `as` count once, until the last has gone",
    [
      claim("a", 1, target("one", 1)),
      claim("b", 2, target("two", 1)),
      claim("c", 3, target("one", 1)),
      claim("d", 4, target("two", 1)),
    ],
    ["a", "c"],
    { a: [], c: ["b", "d"] },
  ],
  [
    "a withdrawn waiter is not woken",
    [claim("a", 1, all(1)), claim("b", 2, all(1)), claim("c", 3, all(1))],
    ["a"],
    { b: [], unknown: [], a: ["c"] },
  ],
  ["a limit of none admits nobody", [claim("a", 1, all(0))], [], {}],
])("%s", async ([, claims, holders, releases], { connect }) => {
  const capacity = new Capacity<string>(connect());
  const held: string[] = [];
  for (const each of claims) if ((await capacity.claim(each, minute)).held) held.push(each.id);
  expect(held).toEqual(holders);
  for (const [id, woken] of Object.entries(releases)) expect(await capacity.release(id), id).toEqual(woken);
});

test.for<[string, (capacity: Capacity<string>) => Promise<unknown>, unknown]>([
  ["admit", (capacity) => capacity.admit(), ["b"]],
  ["a release", (capacity) => capacity.release("unknown"), ["b"]],
  ["a newcomer", (capacity) => capacity.claim(claim("c", 0, all(1)), minute), { held: false, woken: ["b"] }],
  ["the waiter itself", (capacity) => capacity.claim(claim("b", 2, all(1)), minute), { held: true, woken: [] }],
])("a dead worker's room goes to the waiter when %s finds it", async ([, find, found], { connect }) => {
  const capacity = new Capacity<string>(connect());
  await capacity.claim(claim("a", 1, all(1)), minute);
  await capacity.claim(claim("b", 2, all(1)), minute);
  await capacity.renew("a", lapsed);

  expect([await capacity.renew("a", minute), await capacity.renew("b", minute)]).toEqual([false, false]);
  expect(await find(capacity)).toEqual(found);
  expect(await capacity.renew("b", minute)).toBe(true);
});

test("a woken waiter that never turns up lapses", async ({ connect }) => {
  const capacity = new Capacity<string>(connect());
  await capacity.claim(claim("a", 1, all(1)), minute);
  await capacity.claim(claim("b", 2, all(1)), lapsed);
  await capacity.claim(claim("c", 3, all(1)), minute);
  expect(await capacity.release("a")).toEqual(["b"]);
  expect(await capacity.admit()).toEqual(["c"]);
});

test("a holder comes back exactly as it was given", async ({ connect }) => {
  const capacity = new Capacity<unknown>(connect());
  const holder = { id: Number.MAX_SAFE_INTEGER, none: [], text: 'é "😀"' };
  await capacity.claim(claim("a", 1, all(1)), minute);
  await capacity.claim({ ...claim("b", 2, all(1)), holder }, minute);
  expect(await capacity.release("a")).toEqual([holder]);
});

test("racing workers never get more than the limit", async ({ connect }) => {
  const claims = Array.from({ length: 12 }, (_, index) => claim(`${index}`, index, all(5)));
  const results = await Promise.all(claims.map((each) => new Capacity(connect()).claim(each, minute)));
  expect(results.filter(({ held }) => held)).toHaveLength(5);
});

function withinLimits(holders: Claim<string>[]) {
  const seats = holders.flatMap(({ id, limits }) => limits.map((limit) => ({ ...limit, name: limit.as ?? id })));
  return seats.every(
    ({ scope, most }) => new Set(seats.filter((seat) => seat.scope === scope).map(({ name }) => name)).size <= most,
  );
}

test("in any history the limits hold, nobody who fits waits or is overtaken, and nothing is left", async ({
  connect,
}) => {
  const redis = connect();
  const capacity = new Capacity<string>(redis);
  const claims = Array.from({ length: 12 }, (_, n) =>
    claim(`${n}`, (n * 5) % 12, all(4), org(`${n % 2}`, 3), target(`${n % 5}`, 3)),
  );
  const step = fc.tuple(fc.constantFrom("claim", "claim", "claim", "release", "die"), fc.constantFrom(...claims));

  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 60 }), async (steps) => {
    let holders: Claim<string>[] = [];
    let waiters: Claim<string>[] = [];
    for (const [verb, subject] of steps) {
      const waited = waiters.includes(subject);
      if (verb === "die" && waited) continue;
      if (verb !== "claim") {
        holders = holders.filter((each) => each !== subject);
        waiters = waiters.filter((each) => each !== subject);
      } else if (!waited && !holders.includes(subject)) waiters.push(subject);

      const woken: string[] = [];
      for (const waiter of waiters.toSorted((a, b) => a.rank - b.rank)) {
        if (!withinLimits([...holders, waiter])) continue;
        holders.push(waiter);
        if (waiter !== subject) woken.push(waiter.id);
      }
      waiters = waiters.filter((each) => !holders.includes(each));

      if (verb === "claim") {
        expect(await capacity.claim(subject, minute)).toEqual({ held: holders.includes(subject), woken });
      } else if (verb === "release") {
        expect(await capacity.release(subject.id)).toEqual(woken);
      } else {
        await capacity.renew(subject.id, lapsed);
        expect(await capacity.admit()).toEqual(woken);
      }
    }
    await Promise.all(claims.map(({ id }) => capacity.release(id)));
    expect(await redis.dbsize()).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
