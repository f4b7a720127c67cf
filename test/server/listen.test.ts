import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../src/server/listen.ts";

test.each([
  ["a DELETE with no body", "DELETE", undefined, 200, "DELETE "],
  ["a body in chunks", "POST", "short", 200, "POST short"],
  ["too many chunks", "POST", "rather too long", 413, "Payload Too Large"],
])("a limit on bodies copes with a request that gives no length: %s", async (_, method, text, status, answer) => {
  const routes = new Hono().use(bodyLimit({ maxSize: 10 }));
  routes.all("/", async (c) => c.text(`${c.req.method} ${await c.req.text()}`));
  const { origin, close } = await listen(routes, "127.0.0.1", 0);
  onTestFinished(close);

  const response = await fetch(origin, { method, body: new Response(text).body, duplex: "half" });
  expect([response.status, await response.text()]).toEqual([status, answer]);
});
