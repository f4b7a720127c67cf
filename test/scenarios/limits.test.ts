import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { approve, block, run, think, until, write } from "../../playground/model/steps.ts";
import { readAttemptId } from "../../src/core/attempt-id.ts";
import { test } from "../support/world.ts";

const work = [write("a.txt", "a\n"), approve("Added a")];

test("a long silent command is not a stall, but a silent model is", async ({ world }) => {
  const { maintainer, model, github } = world;
  // No shorter, since on a loaded machine the agent itself can be silent for seconds between two steps.
  await world.restart({ FACTORY_STALL_SECONDS: "6" });
  model.script(run("sleep 7; echo half > half.txt"), think(600_000), approve("Never"));
  const issue = await maintainer.delegates({ title: "Stall" });
  await world.settle();

  expect(model.requests).toHaveLength(2);
  expect(github.problems(issue)).toEqual([expect.stringMatching(/agent_stalled.*work so far is kept/s)]);
});

test("progress is measured while a command prints nothing", async ({ world }) => {
  const { maintainer, model } = world;
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"], shouldClearNativeTimers: true });
  onTestFinished(() => void vi.useRealTimers());
  model.script(run("sleep 612"));
  const issue = await maintainer.delegates({ title: "A long build" });
  await world.runs("sleep 612");

  vi.advanceTimersByTime(60_000);
  const measures = async () => (await world.receipts(issue)).filter((type) => type === "attempt.measured").length;
  await expect.poll(measures).toBeGreaterThanOrEqual(2);
  await maintainer.comments(issue, "/factory abort");
  await world.settle();
});

test("promise 9: an attempt ends at its limit, and its computer is kept for a bounded time", async ({ world }) => {
  const { maintainer, model, github } = world;
  await world.restart({ FACTORY_ATTEMPT_SECONDS: "2", FACTORY_KEEP_SECONDS: "1" });
  model.script(run("sleep 604"));
  const issue = await maintainer.delegates({ title: "Endless" });
  await world.settle();

  const [name] = await readdir(join(world.data, "computers"));
  expect(github.problems(issue)).toEqual([
    expect.stringMatching(new RegExp(`attempt_timed_out.*computers remove ${name}`, "s")),
  ]);
  expect(world.processes("sleep 604")).toEqual([]);
  await expect.poll(() => world.restart().then(() => readdir(join(world.data, "computers")))).toEqual([]);
});

test("orphaned computers are swept, also beside one whose receipts cannot be read", async ({ world }) => {
  const { maintainer, model, redis } = world;
  world.tolerate(/Could not sweep a computer/);
  for (const sleep of ["sleep 607", "sleep 608"]) {
    model.script(run(sleep));
    await maintainer.delegates({ title: "Slow" });
    await world.runs(sleep);
  }
  await world.stop();
  const folder = join(world.data, "computers");
  const [unreadable] = await readdir(folder);
  await redis.flushall();
  await redis.set(`factory:receipts:${readAttemptId(unreadable)?.target}`, "not a stream");
  world.tolerate(/WRONGTYPE/);

  await world.restart();
  expect(await readdir(folder)).toEqual([unreadable]);
  await redis.flushall();
  await world.restart();
});

test("tasks take the one computer in turn, and one that waits holds no worker slot", async ({ world }) => {
  const { maintainer, model, github } = world;
  await world.restart({ FACTORY_COMPUTERS_BY_ORG: "Acme=1", FACTORY_ATTEMPTS_AT_ONCE: "2" });
  let open = () => {};
  model.script(until(new Promise((resolve) => (open = resolve))), ...work);
  model.otherwise(() => work);
  const issues = [];
  for (const title of ["First", "Second", "Third", "Fourth"]) {
    const issue = await maintainer.delegates({ title });
    await world.until(() => github.status(issue));
    issues.push(issue);
  }
  await model.asked(1);
  await maintainer.comments(issues[2], "/factory abort");
  await world.until(() => github.status(issues[2])?.includes("aborted"));
  await expect.poll(() => world.redis.llen("factory:queue:attempt-codex:active")).toBe(1);
  open();
  await world.settle();

  const asked = model.requests.map(({ text }) => /issue #\d+, (\w+)/.exec(text)?.[1]);
  expect(asked).toEqual(["First", "First", "Second", "Second", "Fourth", "Fourth"]);
  expect(github.pullRequests()).toHaveLength(3);
});

test("an attempt goes only to a worker with the repository's labels", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit({ ".github/factory.yml": "workerLabels: [gpu]\n" });
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Train" });
  await world.until(() => github.status(issue));
  expect(await world.redis.llen("factory:queue:attempt-codex+gpu:wait")).toBe(1);

  await world.restart({ FACTORY_WORKER_LABELS: "large, GPU" });
  await world.settle();
  expect(github.pullRequests()).toHaveLength(1);
});

test("a host that was refused is named", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(run("curl -sS https://mirror.invalid/tool.tgz"), block("No tool"));
  const issue = await maintainer.delegates({ title: "Fetch a tool" });
  await world.settle();

  expect(github.problems(issue)).toEqual([expect.stringMatching(/`egress`.*mirror\.invalid/s)]);
});

test("a mistake in the settings holds the run and names its line", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit({ ".github/factory.yml": "# Ours\negres: []\n" });
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining('factory.yml:2: "egres"')]);

  model.script(...work);
  await github.commit({ ".github/factory.yml": "egress: []\n" });
  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining("no longer holds")]);
  expect(github.pullRequests()).toHaveLength(1);
});

test("promise 10: with no model key the issue says so, and no computer is made", async ({ world }) => {
  const { maintainer, github } = world;
  world.tolerate(/OPENAI_API_KEY is not set/);
  await world.restart({ OPENAI_API_KEY: "", OPENAI_BASE_URL: "" });
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();

  expect(github.problems(issue)).toEqual([expect.stringContaining("model_key_missing")]);
  expect(await world.receipts(issue)).not.toContain("attempt.started");
});
