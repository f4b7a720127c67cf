import { EventEmitter, once } from "node:events";
import { pino } from "pino";
import { expect, onTestFinished, vi } from "vitest";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import { Queues, queuePrefix } from "../../src/ledger/queues.ts";
import { test } from "../support/world.ts";

test("promise 9: once half of the hour's writes are spent, progress waits and results do not", async ({ world }) => {
  const { maintainer, model, github, redis } = world;
  const gates = new EventEmitter();
  const [begin, finish] = [until(once(gates, "begin")), until(once(gates, "finish"))];
  model.script(begin, run("true"), finish, write("greeting.txt", "Hello\n"), approve("Added a greeting."));
  const issue = await maintainer.delegates({ title: "Add a greeting" });
  await world.until(() => github.status(issue));
  const [spent = ""] = await redis.keys("factory:writes:hour:*");
  await redis.incrby(spent, 240);
  gates.emit("begin");
  await expect.poll(() => world.receipts(issue)).toContain("attempt.measured");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 6000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());

  const queues = new Queues(redis, pino({ level: "silent" }));
  const target = `${github.store.repository(github.repo)?.id}-${issue.number}`;
  async function mirror() {
    await queues.add({ kind: "mirror", target });
    await expect.poll(() => redis.exists(`${queuePrefix}:mirror:de:${target}`)).toBe(0);
  }
  await mirror();
  expect(github.status(issue)).not.toContain("tokens");

  await redis.decrby(spent, 240);
  await mirror();
  expect(github.status(issue)).toContain("tokens");
  await queues.close();

  await redis.incrby(spent, 240);
  gates.emit("finish");
  await world.settle();
  expect(github.status(issue)).toContain("ready for review");
});
