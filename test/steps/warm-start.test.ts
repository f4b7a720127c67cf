import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, run } from "../../playground/model/steps.ts";
import { vendorPackage } from "../support/vendored-package.ts";
import { test } from "../support/world.ts";

/** Each install leaves a mark of its own. */
const mark = `require("node:fs").writeFileSync("mark", crypto.randomUUID());`;

test("promise 5: tasks share one install, and what setup builds is built anew for each tree", async ({ world }) => {
  const { maintainer, model, github, data } = world;
  const setup = ["npm ci", "mkdir -p built; cp *.txt built"];
  const checks = ["diff <(ls *.txt) <(ls built); test ! -e node_modules/planted", "cat node_modules/dep/mark"];
  await github.inClone(`${vendorPackage(mark)}; mkdir -p .github docs/api; touch old.txt docs/api/a.md
    echo '${JSON.stringify({ setup, checks })}' > .github/factory.yml; git add .; git commit -qm Depend; git push -q`);
  const work = "git mv docs manual; mv old.txt new.txt; touch node_modules/planted; cp node_modules/dep/mark .";
  model.scriptFor("Rename", run(work), approve("Renamed"));
  model.scriptFor("Upgrade", run("echo >> package-lock.json; cp node_modules/dep/mark ."), approve("Upgraded"));
  const issues = await Promise.all(["Rename", "Upgrade"].map((title) => maintainer.delegates({ title })));
  await world.settle();

  expect(github.pullRequests().map(({ draft }) => draft)).toEqual([false, false]);
  const [first, second] = issues.map(({ number }) => github.gitSays("show", `factory/issue-${number}:mark`));
  expect(second).toBe(first);
  expect(github.gitSays("ls-tree", "-r", `factory/issue-${issues[0]?.number}`)).toContain("manual/api/a.md");
  const [warm, cold] = issues.map(({ number }) => checkOf(number));
  expect(warm).toContain(first);
  expect(warm).toContain("Not run again");
  expect(cold).toMatch(/[\da-f]{8}-[\da-f]{4}-/);
  expect(cold).not.toContain(first);
  expect(readdirSync(join(data, "warm-starts/files"))).toHaveLength(1);

  function checkOf(number: number) {
    const head = github.gitSays("rev-parse", `factory/issue-${number}`);
    return JSON.stringify(github.repository.checkRuns.findLast(({ sha }) => sha === head)?.output);
  }
});
