import { createHmac } from "node:crypto";
import { rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { expect, onTestFinished, test } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import { listen } from "../../src/server/listen.ts";
import { surroundings } from "./command.ts";

const greeting = [write("greeting.txt", "Hello\n"), approve("Added a greeting.")];

test("a webhook gets 400 unless it is signed with the App's secret", async () => {
  const { start, github } = await surroundings();
  const url = await start().webhookUrl();

  async function statusOf(signature: string) {
    const headers = { "x-github-delivery": "1", "x-github-event": "ping", "x-hub-signature-256": signature };
    return (await fetch(url, { method: "POST", headers, body: "{}" })).status;
  }
  const signed = (secret: string) => `sha256=${createHmac("sha256", secret).update("{}").digest("hex")}`;

  expect(await statusOf(signed("another secret"))).toBe(400);
  expect(await statusOf("nonsense")).toBe(400);
  expect(await statusOf("")).toBe(400);
  expect(await statusOf(signed(github.app.webhookSecret))).toBe(202);
});

test("with Redis down a webhook gets 503, and Factory recovers when Redis is back", async () => {
  const scenery = await surroundings();
  const { start, github, model, maintainer, folder, until } = scenery;
  let redis = await startRedis(join(folder, "redis"));
  onTestFinished(() => redis.stop());
  // A name that stays the same when Redis is started again.
  const socket = join(folder, "redis.sock");
  await symlink(redis.url, socket);
  github.deliverTo(await start({ REDIS_URL: socket }).webhookUrl());
  await untilDiscovered(scenery);

  await redis.stop();
  await rm(socket);
  const issue = await maintainer.opens({ title: "Add a greeting", assignees: ["maintainer"] });
  await github.deliveries.idle();
  expect(github.deliveries.all.at(-1)?.answers).toEqual([503]);

  redis = await startRedis(join(folder, "redis"));
  await symlink(redis.url, socket);
  model.script(...greeting);
  await maintainer.labels(issue);
  await until(() => github.status(issue)?.includes("ready for review"));
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["greeting.txt"] }]);
});

test("webhooks come through the relay at WEBHOOK_PROXY_URL", async () => {
  const scenery = await surroundings();
  const { start, github, model, maintainer, until } = scenery;
  const channel = `${await startRelay()}/channel`;
  const running = start({ WEBHOOK_PROXY_URL: channel });
  await running.webhookUrl();
  await untilDiscovered(scenery);
  github.deliverTo(channel);

  model.script(...greeting);
  const issue = await maintainer.delegates({ title: "Add a greeting, ça va?" });

  expect(await running.prints(/POST \S+ - (\d+)/)).toBe("202");
  await until(() => github.status(issue)?.includes("ready for review"));
  expect(github.pullRequests()).toMatchObject([{ files: ["greeting.txt"] }]);
});

test("a relay that has no such channel stops start-up, with a message", async () => {
  const { start } = await surroundings();

  const { exitCode, stderr } = await start({ WEBHOOK_PROXY_URL: `${await startRelay()}/other` }).child;

  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/WEBHOOK_PROXY_URL: the relay cannot be reached.*404/);
});

/** Like smee.io: what is posted to a channel goes to its listeners, as one event with the headers and the body. */
async function startRelay() {
  const listeners: SSEStreamingApi[] = [];
  const routes = new Hono()
    .get("/channel", (context) =>
      streamSSE(context, async (stream) => {
        listeners.push(stream);
        await stream.writeSSE({ event: "ready", data: "{}" });
        await new Promise<void>((resolve) => stream.onAbort(resolve));
      }),
    )
    .post("/channel", async (context) => {
      const data = JSON.stringify({ ...context.req.header(), body: await context.req.json(), query: {} });
      for (const listener of listeners) await listener.writeSSE({ data });
      return context.body(null);
    });
  const { port, close } = await listen(routes, "127.0.0.1", 0);
  onTestFinished(close);
  return `http://127.0.0.1:${port}`;
}
