import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { Server } from "../../src/computers/open-sandbox/server.ts";

async function serverThat(answer: RequestListener): Promise<Server> {
  const listener = createServer(answer);
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => listener.close().closeAllConnections());
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  return new Server({ url, apiKey: "key", deployment: "1", image: "plain", cpus: 1, memoryMb: 512, gatewayUrl: url });
}

const calls: Record<string, (server: Server) => Promise<unknown>> = {
  "a removal": (server) => server.remove("a"),
  "a command": (server) => server.execd({ id: "a" }).asAgent("true"),
  "an upload": (server) => server.execd({ id: "a" }).upload("/file", "text"),
  "a download": (server) => server.execd({ id: "a" }).download("/file", "0-"),
};

test.for(Object.keys(calls))("%s follows no redirect, and fails as an outage", async (name) => {
  let requests = 0;
  const server = await serverThat((_, response) => {
    requests++;
    response.writeHead(307, { location: "/elsewhere" }).end();
  });
  await expect(calls[name](server)).rejects.toMatchObject({
    problem: { code: "sandbox_server_failed", detail: "HTTP 307" },
  });
  expect(requests).toBe(1);
});

test("a create may take longer than the SDK would wait", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const server = await serverThat((_, response) => {
    vi.advanceTimersByTime(60_000);
    response.writeHead(202).end(JSON.stringify({ id: "a", createdAt: new Date() }));
  });
  expect(await server.create({ metadata: {}, targets: [], seconds: 60 })).toMatchObject({ id: "a" });
});
