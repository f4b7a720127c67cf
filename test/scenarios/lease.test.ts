import { expect, vi } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

/** As when a frozen worker wakes: the job's lock holds another's token, and BullMQ has not told it yet. */
async function steal(redis, queue: string) {
  const [lock] = await vi.waitFor(async () => {
    const locks = await redis.keys(`factory:queue:${queue}*:lock`);
    expect(locks).toHaveLength(1);
    return locks;
  });
  await redis.set(lock, "another worker's", "PX", 1500);
}

test("promise 6: a worker that has lost a job records and pushes nothing, and its heir does so once", async ({
  world,
}) => {
  const { maintainer, model, github, redis } = world;
  await github.commit({ ".github/factory.yml": "checks: [sleep 0.61]" });
  model.script(write("a.txt", "a\n"), approve("Added a"));
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.runs("sleep 0.61");
  await steal(redis, "publish");

  await vi.waitUntil(async () => (await redis.keys("factory:queue:publish*:lock")).length === 0, 10_000);
  expect(github.branches()).toEqual(["main"]);
  expect(await world.receipts(issue)).not.toContain("commit.checked");

  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);
  expect(model.requests).toHaveLength(2);
});
