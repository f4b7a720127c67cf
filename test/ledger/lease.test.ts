import { expect } from "vitest";
import { holdsLease, underLease } from "../../src/ledger/lease.ts";
import { test } from "./redis.ts";

test("promise 6: a worker that freezes while it asks for its lease does not trust the answer", async ({ connect }) => {
  const redis = connect();
  const ask = () => underLease({ redis, key: "lock", token: "mine" }, holdsLease);
  await redis.set("lock", "mine");
  expect(await ask()).toBe(true);

  // Redis answers, and only then does another worker take the job.
  const answer = ask();
  void redis.set("lock", "another's");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  expect(await answer).toBe(false);
});
