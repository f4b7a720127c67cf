import { expect } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

test("promise 5: an open pull request keeps its base whatever the setting, until a writer retargets it", async ({
  world,
}) => {
  const { maintainer, model, github } = world;
  for (const branch of ["rival", "next"]) await maintainer.branches(branch);
  await maintainer.pushes("rival", "Add another a", "a.txt", "another\n");
  await maintainer.pushes("next", "Add b", "b.txt", "b\n");
  model.script(write("a.txt", "a\n"), approve("Added a"));
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();
  const [pull] = github.pullRequests();
  const count = async (type: string) => (await world.receipts(issue)).filter((one) => one === type).length;

  await maintainer.pushes("main", "Change the base", ".github/factory.yml", "base: rival\n");
  await world.settle();
  expect(await count("task.added"), "a merge of the wrong base").toBe(1);
  expect(github.pullRequests()).toMatchObject([{ base: { ref: "main" }, draft: false, body: pull.body }]);

  github.faults.webhooks("lose");
  await maintainer.calls("PATCH", `/pulls/${pull.number}`, { base: "next" });
  await world.sweep();
  expect(await count("commit.checked")).toBe(2);
  expect(github.pullRequests()).toMatchObject([{ base: { ref: "next" }, draft: false, files: ["a.txt"] }]);
  expect(github.pullRequests()[0].body).toContain("`Closes` acts only on the default branch");
});
