import { EventEmitter, once } from "node:events";
import { pino } from "pino";
import { expect, vi } from "vitest";
import type { Ledger } from "../../src/ledger/ledger.ts";
import { Queues } from "../../src/ledger/queues.ts";
import { type Handler, work } from "../../src/ledger/workers.ts";
import { test } from "./redis.ts";

test("a full worker leaves every queue's jobs to a free one, and takes more once it has room", async ({ connect }) => {
  const [redis, log, ends, taken] = [connect(), pino({ level: "silent" }), new EventEmitter(), [] as string[]];
  const queues = new Queues(redis, log);
  const add = (attempt: string, route: string) => queues.add({ kind: "attempt", target: "1-1", attempt, route });
  const took = (...all: string[]) => vi.waitFor(() => expect(taken).toEqual(all), 10_000);
  function start(name: string) {
    const run: Handler<"attempt">["run"] = async ({ attempt }, signal) => {
      taken.push(`${name}:${attempt}`);
      await once(ends, attempt, { signal });
    };
    const worker = work({ kind: "attempt", concurrency: 1, routes: ["codex", "pi"], run }, redis, {} as Ledger, log);
    return worker;
  }

  const first = start("first");
  await add("a", "codex");
  await took("first:a");
  await add("b", "pi");
  await add("c", "pi");
  // One fetch may have been under way. A worker that went on fetching would keep both among the delayed.
  await expect.poll(() => redis.llen("factory:queue:attempt-pi:wait")).toBeGreaterThan(0);

  const second = start("second");
  await vi.waitFor(() => expect(taken).toEqual(["first:a", expect.stringMatching(/^second/)]), 10_000);
  ends.emit("a");
  await took(...taken.slice(0, 2), taken[1] === "second:b" ? "first:c" : "first:b");
  await Promise.all([first.close(), second.close()]);
});
