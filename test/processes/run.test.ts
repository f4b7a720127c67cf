import { EventEmitter, once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { approve, block, until as held, write } from "../../playground/model/steps.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { surroundings } from "./command.ts";

test("with no Factory running, it says so and starts nothing", async () => {
  const { command, github, startRedis } = await surroundings();

  for (const settings of [{}, { REDIS_URL: (await startRedis()).url }]) {
    const { exitCode, stderr } = await command(["run", github.repo], settings).child;
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^Factory is not running/);
  }
  expect(github.requests).toEqual([]);
});

test("a batch runs the old triggers, goes on past a bad one, and leaves a stop to an explicit run", async () => {
  const scenery = await surroundings();
  const { start, command, github, model, maintainer, until } = scenery;
  const good = await maintainer.delegates({ title: "Add a greeting" });
  const bad = await maintainer.delegates({ title: "Add a riddle" });
  await maintainer.delegates({ title: "Nobody's", assignees: [] });
  await maintainer.opens({ title: "Not labelled" });
  const child = await maintainer.delegates({ title: "Part of another" });
  await maintainer.calls("POST", "/issues/4/sub_issues", { sub_issue_id: child.id });
  // A trigger is old only if it is from an earlier second than Factory's start.
  await setTimeout(1000);
  model.scriptFor("Add a greeting", write("greeting.txt", "Hello\n"), approve("Added a greeting."));
  model.scriptFor("Add a riddle", block("Which riddle?"));
  github.deliverTo(await start().webhookUrl());
  await untilDiscovered(scenery);
  const [name, web] = [github.repo, `${github.api}/${github.repo}`];

  const batch = await command(["run", name]).child;

  expect(batch).toMatchObject({ exitCode: 1, stderr: "" });
  expect(batch.stdout).toContain(`${name}#1  task #1: working\n`);
  expect(summaryOf(batch.stdout)).toEqual([
    `${name}#1  ready  ${web}/pull/6`,
    `${name}#2  held  ${web}/issues/2`,
    `${name}#3  skipped  ${web}/issues/3`,
  ]);
  expect(batch.stdout).toContain("exactly one assignee");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["greeting.txt"] }]);
  expect(github.status(good)).toContain("ready for review");

  await maintainer.comments(bad, "/factory abort");
  await until(() => github.status(bad)?.includes("has stopped"));
  const again = await command(["run", name]).child;
  expect(again.exitCode).toBe(0);
  expect(again.stdout).toContain(`${name}#2  skipped  ${web}/issues/2\n  A writer aborted the run.`);
  expect(model.requests).toHaveLength(3);

  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  model.script(held(released), write("riddle.txt", "?\n"), approve("Added a riddle."));
  const explicit = command(["run", `${web}/issues/2`]);
  await explicit.prints(/task #2: working/);
  explicit.child.kill("SIGINT");
  expect(await explicit.child).toMatchObject({ exitCode: 130, stderr: expect.stringContaining("The runs go on") });
  release();
  await until(() => github.status(bad)?.includes("ready for review"));

  const mistakes = [
    [`${name}#3`, `${name}#3  refused`],
    [`${name}#6`, "no such issue"],
    ["nobody/nothing", "not installed on that repository"],
  ];
  for (const [typed = "", message] of mistakes) {
    const { exitCode, stdout, stderr } = await command(["run", typed]).child;
    expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining(message ?? "")]);
  }
  expect(github.unknownRoutes).toEqual([]);
}, 90_000);

test("it follows a run across a restart of Factory, and exits 2 when a person has the next task", async () => {
  const scenery = await surroundings();
  const { start, command, github, model, maintainer } = scenery;
  const parent = await maintainer.delegates({ title: "Launch" });
  for (const label of ["ready-for-agent", "ready-for-human"]) {
    const { id } = await maintainer.opens({ title: `A task ${label}`, labels: [label] });
    await maintainer.calls("POST", `/issues/${parent.number}/sub_issues`, { sub_issue_id: id });
  }
  const restarted = new EventEmitter();
  model.script(held(once(restarted, "done")), write("launch.txt", "Soon\n"), approve("Wrote the note."));
  const first = start();
  await first.webhookUrl();
  const following = command(["run", `${github.repo}#1`]);
  await Promise.all([following.prints(/task #2: working/), model.asked(1)]);
  const impatient = command(["run", github.repo]);
  await impatient.prints(/task #2: working/);

  await first.stop();
  await following.prints(/Redis has gone away/);
  await impatient.prints(/Redis has gone away/);
  expect(await impatient.stop()).toMatchObject({ exitCode: 143 });
  restarted.emit("done");
  start();

  const { exitCode, stdout } = await following.child;
  expect(stdout).toMatch(/#1 {2}waiting .*\n {2}task #3: waiting for a person$/);
  expect(exitCode).toBe(2);
}, 90_000);

function summaryOf(stdout: string) {
  const [, summary = ""] = stdout.split("\n\n");
  return summary.split("\n").filter((line) => !line.startsWith(" "));
}
