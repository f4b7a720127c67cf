import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Connection } from "../../src/computers/open-sandbox/connection.ts";

test("a command is sent with no length, so that execd's proxy cannot cut its answer short", async () => {
  const server = createServer(async (request, response) => {
    response.end(JSON.stringify({ encoding: request.headers["transfer-encoding"], body: await text(request) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const domain = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const body = JSON.stringify({ command: "echo é" });
  const response = await new Connection({ domain }).sseFetch(`${domain}/command`, { method: "POST", body });

  expect(await response.json()).toEqual({ encoding: "chunked", body });
});
