import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, run, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

test("promise 7: an attempt whose computer is lost between its result and its diff goes on", async ({ world }) => {
  const { github, model, maintainer, data, folder } = world;
  world.tolerate(/will be tried again/);
  world.tolerate(/vanished before its diff was stored/);
  model.script(write("first.txt", "1\n"), run("sleep 7008"), approve("Lost."));
  model.script(run("cp first.txt second.txt"), approve("Counted."));
  await maintainer.delegates({ title: "Count" });
  await world.runs("sleep 7008");
  const [attempt] = await readdir(join(data, "computers"));
  const obstacle = join(data, "artifacts", attempt, "candidate.patch");
  await mkdir(obstacle);

  // The stop makes a checkpoint.
  await world.restart();
  await world.complained(/EISDIR/);
  await world.stop();
  await rm(obstacle, { recursive: true });
  await rename(join(data, "computers", attempt), join(folder, "vanished"));
  await world.restart();
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["first.txt", "second.txt"] }]);
  expect(model.requests).toHaveLength(5);
});
