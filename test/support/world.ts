import { EventEmitter, once } from "node:events";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { Redis } from "ioredis";
import { pino } from "pino";
import { test as base, expect, vi } from "vitest";
import { start } from "../../cli/start.ts";
import { Teardown } from "../../cli/teardown.ts";
import { buildScenery } from "../../playground/scenery.ts";
import { readConfig } from "../../src/config/config.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import { Queues, queuePrefix } from "../../src/ledger/queues.ts";
import { inspect } from "./inspect.ts";

/** A test with a whole Factory, between the stand-in GitHub and the scripted model. */
export const test = base.extend<{ world: World }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
  world: async ({}, use) => {
    const teardown = new Teardown();
    try {
      const world = await createWorld(teardown);
      await use(world);
      await world.audit();
    } finally {
      await teardown.run();
    }
  },
});

export type World = Awaited<ReturnType<typeof createWorld>>;

async function createWorld(teardown: Teardown) {
  const scenery = await buildScenery(teardown);
  const { github, model, folder } = scenery;
  const server = await startRedis(join(folder, "redis"));
  teardown.add(server.stop);
  const [redis, listener] = [new Redis(server.url), new Redis(server.url)];
  for (const client of [redis, listener]) teardown.add(() => client.on("error", () => {}).disconnect());

  const complaints: string[] = [];
  const tolerated: RegExp[] = [];
  const logged = new EventEmitter();
  const log = pino({ level: "warn" }, { write: (line) => logged.emit("line", complaints.push(line)) });
  const queues = teardown.closing(new Queues(redis, log));

  // A job has a deduplication key from when it is enqueued until it has ended.
  const jobs = new EventEmitter();
  await redis.config("SET", "notify-keyspace-events", "Kg");
  await listener.on("pmessage", () => jobs.emit("ended")).psubscribe(`__keyspace@0__:${queuePrefix}:*:de:*`);

  /** Returns when nothing is due, timers aside. */
  async function settle() {
    for (;;) {
      const ended = once(jobs, "ended");
      await github.deliveries.idle();
      const sent = github.deliveries.all.length;
      const unfinished = await redis.keys(`${queuePrefix}:*:de:*`);
      if (unfinished.some((key) => !key.startsWith(`${queuePrefix}:timer:`))) await ended;
      else if (sent === github.deliveries.all.length) return;
    }
  }

  let running = new Teardown();
  teardown.add(() => running.run());
  /** Stops Factory, if it runs, and starts it with these settings on the same data. */
  async function restart(settings: Record<string, string> = {}) {
    await running.run();
    running = new Teardown();
    const url = await start(readConfig({ ...scenery.env, REDIS_URL: server.url, ...settings }), log, running);
    github.deliverTo(url);
    return url;
  }
  const webhookUrl = await restart();
  await settle();

  return {
    ...scenery,
    github: Object.assign(github, inspect(github, folder)),
    data: join(folder, "data"),
    webhookUrl,
    redis,
    redisUrl: server.url,
    settle,
    restart,
    stop: () => running.run(),

    processes,
    /** Resolves once an agent runs this command. It sees the whole machine, so no two test files may share a command. */
    runs: (command: string) =>
      vi.waitUntil(async () => !(await execa("pgrep", ["--exact", "--full", command], { reject: false })).failed, {
        timeout: 50_000,
        interval: 100,
      }),

    async sweep() {
      await queues.add({ kind: "discovery" });
      await settle();
    },

    /** The types of an issue's receipts, in order. */
    async receipts({ number }: { number: number }): Promise<string[]> {
      const stream = `factory:receipts:${github.store.repository(github.repo)?.id}-${number}`;
      return (await redis.xrange(stream, "-", "+")).map(([, [, body = ""]]) => JSON.parse(body).type);
    },

    /** Lets Factory log warnings that match. Any other fails the test. */
    tolerate: (pattern: RegExp) => tolerated.push(pattern),

    async complained(pattern: RegExp) {
      while (!complaints.some((line) => pattern.test(line))) await once(logged, "line");
    },

    async audit() {
      expect(github.unknownRoutes, "unknown routes").toEqual([]);
      expect(model.unscripted.length, "unscripted model requests").toBe(0);
      const unexpected = complaints.filter((line) => !tolerated.some((pattern) => pattern.test(line)));
      expect(unexpected, "warnings and failed jobs").toEqual([]);
      const told = [...github.store.comments.values()].map(({ body }) => body).join();
      const computers = await readdir(join(folder, "data/computers")).catch(() => []);
      expect(
        computers.filter((name) => !told.includes(`remove ${name}`)),
        "leaked computers",
      ).toEqual([]);
    },
  };
}

function processes(command: string) {
  return execaSync("pgrep", ["--exact", "--full", command], { reject: false, lines: true }).stdout;
}
