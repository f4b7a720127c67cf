import { mkdir, readdir, readFile, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { pino } from "pino";
import { expect, onTestFinished, vi } from "vitest";
import { consult } from "../../cli/deployment.ts";
import { disable, enable, identity, repositories, workers } from "../../cli/fleet.ts";
import { claimIdentity } from "../../cli/identity.ts";
import { Teardown } from "../../cli/teardown.ts";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import { codex } from "../../src/agents/codex/codex.ts";
import { readConfig } from "../../src/config/config.ts";
import { expireArtifacts } from "../../src/steps/expire-artifacts.ts";
import { test } from "../support/world.ts";

const gpu = { FACTORY_WORKER_LABELS: "gpu" };

test("promise 7: work outlasts a hand-over, a disabled repository and retention, until it lands", async ({ world }) => {
  const { github, model, maintainer, data, folder } = world;
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const config = readConfig({ ...world.env, REDIS_URL: world.redisUrl });
  const foundation = { ...(await consult(config, teardown)), log: pino({ level: "silent" }) };
  const expireAfter = (days: number) => expireArtifacts(foundation, Date.now() + days * 86_400_000);
  const stored = async () => (await foundation.artifacts.folders()).filter((name) => name !== "audits");

  await expect(claimIdentity(data, teardown)).rejects.toThrow("Another worker is running");
  const { text: id } = await identity(config);
  await github.commit({ ".github/factory.yml": "workerLabels: [gpu]\n" });
  const issue = await maintainer.delegates({ title: "Count" });
  await world.until(() => github.status(issue));
  await foundation.queues.add({ kind: "discovery" });
  await world.until(() => github.comments(issue).join().includes("No worker is running"));

  model.script(write("first.txt", "1\n"), run("sleep 7001"));
  await world.restart(gpu);
  await world.runs("sleep 7001");
  expect((await workers(config, teardown)).value).toMatchObject([{ id, state: "working", busy: 1, capacity: 10 }]);

  // The second worker shares the artifacts, as it would a bucket, and nothing else.
  const other = join(folder, "other");
  await mkdir(other);
  await world.stop();
  await symlink(join(data, "artifacts"), join(other, "artifacts"));
  model.script(run("cp first.txt second.txt"), run("sleep 7002"));
  await world.restart({ ...gpu, FACTORY_DATA: other });
  await world.runs("sleep 7002");
  await world.stop();
  expect((await workers(config, teardown)).text).toMatch(/offline +0\/10[\s\S]*offline +0\/10/);

  // Back at the first, whose own computer lacks the second file. It takes the other to be still at work.
  model.script(run("cp second.txt third.txt"), run("sleep 7003"));
  for (const record of await foundation.fleet.workers()) await foundation.fleet.beat({ ...record, state: "working" });
  world.tolerate(/FACTORY_S3_BUCKET is not set/);
  await world.restart(gpu);
  await world.complained(/FACTORY_S3_BUCKET is not set/);
  await world.runs("sleep 7003");
  expect((await identity(config)).text).toBe(id);

  await disable(config, teardown, github.repo);
  await world.settle();
  expect(github.comments(issue).join()).toContain("turned Factory off");
  expect((await repositories(config, teardown)).value).toMatchObject([{ name: github.repo, disabled: true }]);
  await expireAfter(91);

  await enable(config, teardown, github.repo);
  model.script(approve("Counted."));
  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["first.txt", "second.txt", "third.txt"] }]);

  for (const pull of github.pullRequests()) await maintainer.merges(pull);
  await world.settle();
  await expireAfter(89);
  expect(await stored()).toHaveLength(2);
  await expireAfter(91);
  expect(await readdir(join(data, "artifacts"))).toEqual(["audits"]);
});

test("promise 7: a conversation goes on after a deploy, and an answer that was never stored is used", async ({
  world,
}) => {
  const { github, model, maintainer, data, redis } = world;
  world.tolerate(/will be tried again/);
  await github.commit({ ".github/factory.yml": "workerLabels: [gpu]\n" });
  await world.restart(gpu);
  const attempts = () => readdir(join(data, "computers"));
  const obstacle = model.asked(3).then(async () => {
    const path = join(data, "artifacts", (await attempts())[0], "ending.json");
    await mkdir(path);
    return path;
  });
  model.script(run("echo $((6 * 7))th | tee first.txt"), run("sleep 7004"), until(obstacle), approve("Counted."));
  const issue = await maintainer.delegates({ title: "Count" });
  await world.runs("sleep 7004");
  const [attempt] = await attempts();
  // An agent may write its conversation a moment after it acts, and only what it wrote can be resumed.
  const sessions = join(data, "computers", attempt, "home", codex.sessions);
  await expect.poll(() => execa("grep", ["-rq", "42th", sessions])).toMatchObject({ exitCode: 0 });

  // This worker takes the steer, but not the attempt.
  await world.restart();
  await maintainer.comments(issue, "/factory steer Count in Welsh");
  await vi.waitUntil(async () => (await world.receipts(issue)).some((type) => type.startsWith("steer.")), 30_000);
  await world.restart(gpu);
  await world.complained(/EISDIR/);
  await rm(await obstacle, { recursive: true });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["first.txt"] }]);
  expect(model.requests).toHaveLength(3);
  expect(model.request(3).text.match(/42th|interrupted by a restart|Count in Welsh/g)).toEqual([
    "42th",
    "interrupted by a restart",
    "Count in Welsh",
  ]);
  const transcript = await readFile(join(data, "artifacts", attempt, "agent.log"), "utf8");
  expect(transcript.match(/42th|Counted/g)).toEqual(["42th", "Counted"]);
  expect(await redis.keys("factory:fleet:bookmark:*")).toEqual([]);
});
