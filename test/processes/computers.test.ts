import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { approve, run } from "../../playground/model/steps.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { packaged } from "../../src/text/packaged.ts";
import { surroundings } from "./command.ts";

/** A running Factory whose agent has written `draft.txt`, and waits for a file named `go`. */
async function withAgentAtWork() {
  const scenery = await surroundings();
  const { start, command, github, model, maintainer } = scenery;
  model.script(run("echo draft > draft.txt"), run("until [ -e go ]; do sleep 0.05; done"), approve("Drafted."));
  const running = start();
  github.deliverTo(await running.webhookUrl());
  await untilDiscovered(scenery);
  const issue = await maintainer.delegates({ title: "Draft something" });
  await model.asked(2);

  const computers = (...args: string[]) => command(["computers", ...args]).child;
  const { stdout: name } = await computers("list");
  return { ...scenery, running, issue, computers, name };
}

test("exec and cleanup run beside a working agent, and leave it working", async () => {
  const { command, computers, folder, name, github, issue, until } = await withAgentAtWork();
  const exec = (...words: string[]) => computers("exec", name, "--", ...words);

  expect(await exec("cat", "draft.txt")).toMatchObject({ exitCode: 0, stdout: "draft" });
  expect(await exec("printf", "%s|", "it's $HOME", "--help")).toMatchObject({ stdout: "it's $HOME|--help|" });

  mkdirSync(`${folder}/data/computers/notes/mine`, { recursive: true });
  symlinkSync(name, `${folder}/data/computers/link`);
  const preview = await command(["cleanup", "notes"]).child;
  expect(preview.stdout).toMatch(/notes .* removes\n\nNothing was removed/);
  const all = await command(["cleanup", "--confirm"]).child;
  expect(all.exitCode).toBe(0);
  expect(all.stdout).toMatch(/in use .* kept\nlink +a symbolic link .* kept\nnotes +no valid manifest .* kept$/);
  const named = await command(["cleanup", name, "link", "--confirm", "--json"]).child;
  expect(named.exitCode).toBe(1);
  expect(JSON.parse(named.stdout)).toMatchObject([
    { name, state: "live", removed: false },
    { name: "link", state: "link", removed: true },
  ]);
  await exec("touch", "go");

  await until(() => github.status(issue)?.includes("ready for review"));
  expect(github.pullRequests()).toMatchObject([{ files: ["draft.txt", "go"] }]);
});

test("with Factory stopped, a computer can be inspected, interrupted and removed", async () => {
  const { command, computers, name, running, folder, env } = await withAgentAtWork();
  await running.stop();

  expect(await computers("exec", name, "--", "bash", "-c", "exit 7")).toMatchObject({ exitCode: 7 });

  // Its copy is on a disk so small that it counts as full.
  const shrink = 'cd "$0"; mount -t tmpfs -o size=30m none "$0"; cp -a . "$0"; cd /; exec "$@"';
  const exec = [packaged("dist/cli/factory.js"), "computers", "exec", name, "--", "cat", "draft.txt", "absent"];
  const onFullDisk = ["-Urm", "sh", "-ec", shrink, `${folder}/data/computers/${name}`, process.execPath, ...exec];
  expect(await execa("unshare", onFullDisk, { env, reject: false })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^draft\n/),
    stderr: expect.stringMatching(/^A command failed .* disk was full\.\n.*\nFree some space.*$/),
  });

  const sleeping = command(["computers", "exec", name, "--", "bash", "-c", "touch began; sleep 60"]);
  await expect.poll(() => existsSync(`${folder}/data/computers/${name}/workspace/began`)).toBe(true);
  expect(await sleeping.stop()).toMatchObject({ exitCode: 143 });

  expect(await computers("remove", name)).toMatchObject({ exitCode: 0, stdout: `Removed ${name}` });
  expect(await computers("list")).toMatchObject({ exitCode: 0, stdout: "" });
});

test.for([[["remove", "no-such"]], [["remove", "../redis"]], [["exec", "no-such", "--", "true"]]])(
  "computers %j names the remedy",
  async ([args = []]) => {
    const { command } = await surroundings();

    const { exitCode, stderr } = await command(["computers", ...args]).child;

    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^There is no computer of that name\.\n.*\n`factory computers list`/);
  },
);
