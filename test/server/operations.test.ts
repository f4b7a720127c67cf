import { pino } from "pino";
import { register } from "prom-client";
import { expect, onTestFinished } from "vitest";
import { start } from "../../cli/start.ts";
import { Teardown } from "../../cli/teardown.ts";
import { approve, write } from "../../playground/model/steps.ts";
import { readConfig } from "../../src/config/config.ts";
import { Board } from "../../src/ledger/board.ts";
import { asJob, nameJobsIn } from "../../src/ledger/job-log.ts";
import { test } from "../support/world.ts";

function recorder() {
  const lines: Record<string, unknown>[] = [];
  return { lines, log: pino({}, { write: (line) => lines.push(JSON.parse(line)) }) };
}

test("an admin sees a delivery in the metrics and the log, and a shutdown in /readyz", async ({ world }) => {
  const { maintainer, model, github } = world;
  await world.stop();
  // Earlier tests in this process have counted too.
  register.resetMetrics();
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const { lines, log } = recorder();
  const config = { ...readConfig({ ...world.env, REDIS_URL: world.redisUrl }), FACTORY_METRICS_PORT: 0 };
  const webhookUrl = await start(config, log, teardown);
  github.deliverTo(webhookUrl);
  const origin = `http://127.0.0.1:${lines.find(({ msg }) => msg === "Metrics are served")?.port}`;
  const statuses = (base: string) =>
    Promise.all(["/healthz", "/readyz", "/metrics"].map(async (path) => (await fetch(new URL(path, base))).status));
  expect(await statuses(origin)).toEqual([200, 200, 200]);
  expect(await statuses(webhookUrl)).toEqual([200, 200, 404]);

  model.script(write("greeting.txt", "Hello\n"), approve("Added a greeting."));
  await maintainer.delegates({ title: "Add a greeting" });
  await world.settle();

  const metrics = await (await fetch(`${origin}/metrics`)).text();
  const value = (name: string) => Number(metrics.split(`\n${name} `)[1]?.split("\n")[0]);
  for (const phase of ["waiting", "preparing", "running", "landing"]) {
    expect(value(`factory_phase_seconds_count{phase="${phase}"}`), phase).toBe(1);
  }
  const [summary] = await new Board(world.redis).all();
  expect(value('factory_tokens_total{spender="agent",kind="input"}')).toBe(summary?.usage.input);
  expect(value('factory_queue_wait_seconds_count{kind="attempt"}')).toBeGreaterThan(0);
  expect(value('factory_github_quota_remaining{resource="core"}')).toBeGreaterThan(0);
  expect(metrics).not.toMatch(/acme|greeting|maintainer/);
  expect(lines.find(({ msg }) => msg === "attempt.started")).toMatchObject({
    queue: "attempt",
    target: summary?.id,
    attempt: expect.any(String),
  });

  // A Redis that holds back writes keeps the shutdown from ending.
  await world.redis.call("CLIENT", "PAUSE", 10_000, "WRITE");
  const stopped = teardown.run();
  await expect.poll(async () => (await fetch(`${origin}/readyz`)).text()).toContain("shutting down");
  expect(await statuses(origin)).toEqual([200, 503, 200]);
  await world.redis.call("CLIENT", "UNPAUSE");
  await stopped;
});

test("each line names its own job, though jobs overlap", async () => {
  const { lines, log } = recorder();
  nameJobsIn(log);
  const attempt = (n: number) =>
    asJob({ kind: "attempt", target: `1-${n}`, attempt: `a${n}`, route: "codex" }, async () => {
      log.info({ n }, "First");
      await Promise.resolve();
      log.child({}).info("Second");
    });

  await Promise.all([attempt(1), attempt(2)]);
  log.info("Outside");

  expect(lines.map(({ target, attempt, n }) => [target, attempt, n].join())).toEqual([
    "1-1,a1,1",
    "1-2,a2,2",
    "1-1,a1,",
    "1-2,a2,",
    ",,",
  ]);
});
