import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import { test, type World } from "../support/world.ts";

function settings(values: object) {
  return { ".github/factory.yml": JSON.stringify(values) };
}

function checkRun({ github }: World) {
  return github.repository.checkRuns.at(-1);
}

/** A command that waits for `release`, which the test writes into the check's computer. */
const gate = "until [ -e /tmp/release ]; do sleep 0.05; done";

function release({ data, github }: World) {
  writeFileSync(join(data, `computers/check-${github.repository.id}-1/tmp/release`), "");
}

test("an npm project with no settings is checked, and gets no lockfile", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit({ "package.json": JSON.stringify({ scripts: { test: "cat greeting" } }) });
  model.script(write("greeting", "hello there\n"), approve("Greeted"));
  await maintainer.delegates({ title: "Greet" });
  await world.settle();

  expect(model.request(1).text).toContain("npm run test");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["greeting"] }]);
  expect(checkRun(world)).toMatchObject({ conclusion: "success", sha: github.pullRequests()[0]?.head.sha });
  expect(checkRun(world)?.output?.summary).toContain("hello there");
});

test("a failure goes back with its log, and what setup left never lands", async ({ world }) => {
  const { maintainer, model, github } = world;
  const checks = ["test -e made", "! grep -s wrong answer"];
  await github.commit(settings({ setup: ["touch made; echo more >> README.md"], checks }));
  model.script(run("test -e made && echo wrong $((6 * 7)) > answer; touch draft"), approve("Answered"));
  model.script(write("answer", "right\n"), approve("Mended"));
  await maintainer.delegates({ title: "Answer" });
  await world.settle();

  expect(model.request(3).text).toContain("wrong 42");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["answer", "draft"] }]);
  expect(github.gitSays("rev-list", "--count", "main..factory/issue-1")).toBe("1");
});

test("promise 5: checks see nothing of the agent's computer and no model, and flaky ones say so", async ({ world }) => {
  const { maintainer, model, github } = world;
  const checks = [
    "test ! -e ignored -a ! -e ~/note -a ! -e ~/.codex -a ! -e ~/packet",
    "! env | grep -iE 'token|key'",
    "test -e tried || { touch tried; false; }",
  ];
  await github.commit({ ...settings({ checks }), ".gitignore": "ignored" });
  model.script(run("touch ignored ~/note change"), approve("Changed"));
  await maintainer.delegates({ title: "Change" });
  await world.settle();

  const body = expect.stringContaining("**flaky**");
  expect(github.pullRequests()).toMatchObject([{ draft: false, body }]);
});

test("an inherited failure lands as a draft, which is ready once the mended base is merged in", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit(settings({ checks: ["cat mended"] }));
  model.script(write("change", "a"), approve("Changed"));
  await maintainer.delegates({ title: "Change" });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: true, body: expect.stringContaining("on the base too") }]);
  expect(checkRun(world)).toMatchObject({ conclusion: "failure" });

  await github.commit({ mended: "yes" });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["change"] }]);
  expect(model.requests).toHaveLength(2);
});

test("case 34: a change that deletes a test and makes every script succeed is called out", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit({ ...settings({ checks: ["true"] }), "a.test.js": "a", "package.json": "{}" });
  model.script(run("rm a.test.js; echo script-shell=true > .npmrc"), approve("Green"));
  await maintainer.delegates({ title: "Make it green" });
  await world.settle();

  expect(github.pullRequests()[0]?.body).toMatch(/deletes tests:.*a\.test\.js.*how the checks run:.*\.npmrc.*Closes/s);
});

test("case 22: a failed setup puts its log on the issue, and asks no model", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit(settings({ setup: ["seq 100000; echo no compiler $((6 * 7)); exit 3"] }));
  const issue = await maintainer.delegates({ title: "Change" });
  await world.settle();

  expect(github.problems(issue)).toEqual([expect.stringContaining("no compiler 42")]);
  expect(model.requests).toEqual([]);
});

test("an agent whose work broke setup gets to mend it", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit(settings({ setup: ["test ! -e broken"], checks: ["true"] }));
  model.script(run("touch broken change"), approve("Changed"));
  model.script(run("rm broken"), approve("Mended"));
  await maintainer.delegates({ title: "Change" });
  await world.settle();

  expect(model.request(3).text).toContain("fail with the work so far");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["change"] }]);
});

test.for([
  ["setup", "sleep 6001"],
  ["checks", "sleep 6002"],
] as const)("an abort ends a running command of %s", async ([list, command], { world }) => {
  const { maintainer, model, github } = world;
  await github.commit(settings({ [list]: [command] }));
  model.script(write("change", "a"), approve("Changed"));
  const issue = await maintainer.delegates({ title: "Change" });
  await world.runs(command);

  await maintainer.comments(issue, "/factory abort");
  await world.settle();

  expect(world.processes(command)).toEqual([]);
  expect(github.branches()).toEqual(["main"]);
});

test("a person's push during the checks is kept, and costs no second conversation", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit(settings({ checks: [`test -e theirs || { sleep 6003 & ${gate}; }`] }));
  model.script(write("ours", "a"), approve("Changed"));
  await maintainer.delegates({ title: "Change" });
  await world.runs("sleep 6003");

  await github.inClone("touch theirs; git add .; git commit -qm Theirs; git push -q origin HEAD:factory/issue-1");
  release(world);
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["ours", "theirs"] }]);
  expect(model.requests).toHaveLength(2);
});

test("candidates that wait together are checked together, and split when that fails", async ({ world }) => {
  const { maintainer, model, github } = world;
  const checks = [`test -e b -o -e c -o ! -e a || { sleep 6004 & ${gate}; }`, "test ! -e bad"];
  await github.commit(settings({ order: "graph", checks }));
  const checking = world.runs("sleep 6004");
  model.scriptFor("issue #2, A", write("a", "a"), approve("A"));
  model.scriptFor("issue #3, B", until(checking), write("b", "b"), approve("B"));
  model.scriptFor("issue #4, C", until(checking), run("touch c bad"), approve("C"));
  model.script(run("rm bad"), approve("C, mended"));
  const parent = await maintainer.opens({ title: "Parent", assignees: ["maintainer"] });
  for (const title of ["A", "B", "C"]) await maintainer.opensUnder(parent, { title });
  await maintainer.labels(parent);
  const count = async (type: string) => (await world.receipts(parent)).filter((one) => one === type).length;
  await expect.poll(() => count("candidate.accepted")).toBe(3);

  release(world);
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a", "b", "c"] }]);
  expect(await count("task.returned")).toBe(1);
  // A; B with C; B; C mended. C on B is the commit that has already failed.
  expect(await count("commit.checked")).toBe(4);
});

test("a worker that starts releases a check computer left behind, and its checks are run again", async ({ world }) => {
  const { maintainer, model, github, data } = world;
  await github.commit(settings({ checks: [`sleep 6005 & ${gate}`] }));
  model.script(write("change", "a"), approve("Changed"));
  await maintainer.delegates({ title: "Change" });
  await world.runs("sleep 6005");
  await world.stop();

  const computer = (issue: number) => `check-${github.repository.id}-${issue}`;
  for (const issue of [1, 2]) mkdirSync(join(data, "computers", computer(issue)));
  await world.restart();
  await world.runs("sleep 6005");
  expect(readdirSync(join(data, "computers"))).toEqual([computer(1)]);

  release(world);
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["change"] }]);
  expect(model.requests).toHaveLength(2);
});
