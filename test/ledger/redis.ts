import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { test as base } from "vitest";
import { startRedis } from "../../src/ledger/embedded-redis.ts";

/** `connect` gives a new client of one real Redis, which is empty when each test begins. */
export const test = base.extend<{ redisUrl: string; connect: () => Redis }>({
  redisUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = await mkdtemp(join(tmpdir(), "factory-"));
      const server = await startRedis(folder);
      await use(server.url);
      await server.stop();
      await rm(folder, { recursive: true });
    },
    { scope: "file" },
  ],
  connect: async ({ redisUrl }, use) => {
    const clients: Redis[] = [];
    function connect() {
      const client = new Redis(redisUrl, { maxRetriesPerRequest: null });
      clients.push(client);
      return client;
    }
    await connect().flushall();
    await use(connect);
    await Promise.all(clients.map((client) => client.quit()));
  },
});
