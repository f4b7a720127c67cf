import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";
import { expect } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

const check = "sleep 600.61";

test("promise 6: a worker that has lost a job records, pushes and releases nothing, and its heir does so once", async ({
  world,
}) => {
  const { maintainer, model, github, redis } = world;
  // It has ended already if BullMQ happened to renew the lock just after it was taken.
  const endCheck = () => execa("sh", ["-c", 'kill "$@"', "sh", ...world.processes(check)], { reject: false });
  await github.commit({ ".github/factory.yml": `checks: ["${check} || true"]` });
  model.script(write("a.txt", "a\n"), approve("Added a"));
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.runs(check);

  // As when a frozen worker wakes: the job's lock holds another's token, and BullMQ has not told it yet.
  const [lock] = await redis.keys("factory:queue:publish*:lock");
  await redis.set(lock, "another worker's");
  await endCheck();
  await setTimeout(1000);
  expect(github.branches()).toEqual(["main"]);
  expect(await world.receipts(issue)).not.toContain("commit.checked");
  expect(readdirSync(join(world.data, "computers"))).toContainEqual(expect.stringMatching(/^check-/));

  await redis.del(lock);
  await world.runs(check);
  await endCheck();
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);
  expect(model.requests).toHaveLength(2);
});
