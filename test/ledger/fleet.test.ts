import { pino } from "pino";
import { expect } from "vitest";
import { Later } from "../../src/core/later.ts";
import type { Attempt } from "../../src/core/state.ts";
import { Fleet, type WorkerRecord } from "../../src/ledger/fleet.ts";
import { takeOver } from "../../src/steps/hand-over.ts";
import type { Services } from "../../src/steps/services.ts";
import { test } from "./redis.ts";

function worker(id: string, fields: Partial<WorkerRecord> = {}): WorkerRecord {
  const load = { capacity: 2, busy: 1, repositories: [], startedAt: 0, seenAt: Date.now() };
  const agents = [{ name: "codex", version: "1" }];
  return { id, name: id, version: "1", labels: [], agents, state: "working", ...load, ...fields };
}

test("only a working worker with a heartbeat serves its routes, and a silent one is forgotten", async ({ connect }) => {
  const redis = connect();
  const fleet = new Fleet(redis);
  await fleet.beat(worker("silent", { labels: ["arm"], seenAt: 0 }));
  await fleet.beat(worker("leaving", { state: "leaving" }));
  await fleet.beat(worker("gpu", { labels: ["gpu"], agents: [{ name: "claude", version: "2" }] }));
  expect(await redis.pttl("factory:fleet:pulse:silent")).toBeGreaterThan(0);
  await redis.del("factory:fleet:pulse:silent");

  expect(await fleet.served()).toEqual(["checks", "checks+gpu", "claude", "claude+gpu"]);
  expect((await fleet.workers()).at(-1)).toMatchObject({ name: "silent", state: "offline", busy: 0 });
  await fleet.prune();
  expect((await fleet.workers()).map(({ name }) => name)).toEqual(["gpu", "leaving"]);
});

test("an attempt is left for the worker that has its computer, while that one may take it", async ({ connect }) => {
  const fleet = new Fleet(connect());
  const computers = { open: async (_name: string) => undefined, survey: async () => [] };
  const services = { fleet, computers, worker: "me", config: {}, log: pino({ level: "silent" }) } as Services;
  const cases: [Partial<WorkerRecord>, handedOver: boolean, waits: boolean][] = [
    [{}, false, true],
    [{}, true, false],
    [{ state: "offline" }, false, true],
    [{ state: "offline", seenAt: Date.now() - 121_000 }, false, false],
    [{ agents: [] }, false, false],
  ];
  for (const [fields, handedOver, waits] of cases) {
    await fleet.beat(worker("other", fields));
    await fleet.hold("a", { worker: "other", handedOver });
    const outcome = await takeOver(services, { id: "a", base: "abc", route: "codex" } as Attempt).catch((err) => err);
    expect(outcome, JSON.stringify(fields)).toEqual(waits ? expect.any(Later) : undefined);
  }
});
