import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { emptyFolder, factory, noApp, surroundings } from "./command.ts";

test.for(["serve", "worker", "doctor", "computers list", "computers exec", "computers remove"])(
  "factory %s has help, which needs no settings",
  async (name) => {
    const { exitCode, stdout } = await factory([...name.split(" "), "--help"], await emptyFolder(), { PORT: "x" })
      .child;

    expect(exitCode).toBe(0);
    expect(stdout).toContain(`Usage: factory ${name}`);
  },
);

test("a server and a worker say what they lack", async () => {
  const { command, startRedis } = await surroundings();
  const { url: REDIS_URL } = await startRedis();

  const exits = await Promise.all([
    command(["serve"]).child,
    command(["worker"]).child,
    command(["worker"], { REDIS_URL, ...noApp }).child,
    command(["worker"], { REDIS_URL, APP_ID: "999999" }).child,
  ]);

  const reasons = ["`REDIS_URL` is not set", "`REDIS_URL` is not set", "no GitHub App yet", "does not accept"];
  expect(exits).toMatchObject(reasons.map((reason) => ({ exitCode: 1, stderr: expect.stringContaining(reason) })));
});

test("the server only queues, and a worker in another process delivers", async () => {
  const scenery = await surroundings();
  const { command, startRedis, github, model, maintainer, until } = scenery;
  const { url: REDIS_URL } = await startRedis();
  const server = command(["serve"], { REDIS_URL });
  github.deliverTo(await server.webhookUrl());
  await maintainer.opens({ title: "No worker yet" });
  await github.deliveries.idle();
  expect(github.deliveries.all.at(-1)?.answers).toEqual([202]);
  expect(github.requests.map(({ path }) => path)).toEqual(["/app"]);

  const worker = command(["worker"], { REDIS_URL });
  await worker.prints(/Factory is ready/);
  await untilDiscovered(scenery);
  model.script(write("greeting.txt", "Hello\n"), approve("Added a greeting."));
  const issue = await maintainer.delegates({ title: "Add a greeting" });
  await until(() => github.status(issue)?.includes("ready for review"));

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["greeting.txt"] }]);
  expect(await Promise.all([server.stop(), worker.stop()])).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
});

test("/readyz is 200, and 503 while Redis hangs or is gone", async () => {
  const { command, startRedis } = await surroundings();
  const { url: REDIS_URL, stop: stopRedis } = await startRedis();
  const url = new URL("/readyz", await command(["serve"], { REDIS_URL }).webhookUrl());
  const health = async () => (await fetch(url)).status;
  const redis = new Redis(REDIS_URL, { retryStrategy: () => null });
  onTestFinished(() => redis.disconnect());
  await expect.poll(health).toBe(200);

  const pid = Number(/process_id:(\d+)/.exec(await redis.info("server"))?.[1]);
  process.kill(pid, "SIGSTOP");
  expect(await health().finally(() => process.kill(pid, "SIGCONT"))).toBe(503);
  await expect.poll(health).toBe(200);

  await stopRedis();
  expect(await health()).toBe(503);
});
