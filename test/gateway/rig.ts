import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { pino } from "pino";
import { test as base, onTestFinished } from "vitest";
import { type ScriptedModel, startModel } from "../../playground/model/scripted-model.ts";
import type { Provider } from "../../src/core/provider.ts";
import { createGateway } from "../../src/gateway/gateway.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import { type Grant, Grants } from "../../src/ledger/grants.ts";
import { listenerOf } from "../../src/server/listen.ts";

export const test = base.extend<{ redis: Redis; grants: Grants; model: ScriptedModel }>({
  redis: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = await mkdtemp(join(tmpdir(), "factory-"));
      const server = await startRedis(folder);
      const redis = new Redis(server.url);
      await use(redis);
      await redis.quit();
      await server.stop();
      await rm(folder, { recursive: true });
    },
    { scope: "file" },
  ],
  grants: ({ redis }, use) => use(new Grants(redis)),
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    await model.close();
  },
});

export function aGrant(overrides: Partial<Grant> = {}): Grant {
  return { target: "1:7", attempt: randomUUID(), model: "gpt-6.3-astra", tokenBudget: 1_000_000, ...overrides };
}

export function providerOf(model: ScriptedModel): Provider {
  return { baseUrl: model.url, key: model.key, header: "authorization" };
}

/** Serves on a free loopback port until the test ends. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  function close() {
    server.close().closeAllConnections();
  }
  onTestFinished(close);
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, close };
}

export function serveGateway(grants: Grants, provider: Provider, headersTimeoutMs?: number) {
  const gateway = createGateway({ grants, provider, log: pino({ level: "silent" }), headersTimeoutMs });
  return listen(listenerOf(gateway));
}
