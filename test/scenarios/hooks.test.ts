import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

const documented = /```yaml\n(.*?)```/s.exec(readFileSync("docs/hooks.md", "utf8"))?.[1];

test("the documented hook reviews, lands its change, comments and labels, once", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit({ ".github/factory.yml": `checks: [test -f greet.txt]\n${documented}` });
  model.script(write("greet.txt", "helo\n"), approve("Added a greeting"));
  model.script(write("greet.txt", "hello\n"), approve("One typo. Ask @teammate; this fixes #1 {{ operator }}"));
  github.faults.fail({ method: "POST", path: /issues\/2\/comments/, status: 502, when: "after" });
  world.tolerate(/will be tried again/);
  const issue = await maintainer.delegates({ title: "Add a greeting" });
  await world.settle();
  await maintainer.comments(issue, "/factory run");
  await world.settle();

  expect(model.request(3).text).toContain("changes against main");
  const [pull] = github.pullRequests();
  expect(pull).toMatchObject({
    draft: false,
    labels: ["factory", "reviewed"],
    requestedReviewers: [{ login: "maintainer" }],
  });
  expect(github.gitSays("show", "factory/issue-1:greet.txt")).toBe("hello");
  expect(github.gitSays("log", "-1", "--format=%B", "factory/issue-1")).not.toContain("Refs");
  expect(github.comments({ number: 2 })).toEqual([
    expect.stringMatching(/## Review\nOne typo. Ask @\u2060teammate; this f\u2060ixes #1 \{\{ operator/),
  ]);
});

test("promise 3: a command that names another issue fails by name, and goes on once mended", async ({ world }) => {
  const { maintainer, model, github } = world;
  const settings = (number: string) => ({
    ".github/factory.yml": `
hooks:
  task:landed:
    - comment: Landed {{ task.title }}
    - { id: tag, command: [gh, issue, edit, "${number}", --add-label, landed] }
    - command: [gh, issue, comment, -b, "Over to @{{ operator }}"]`,
  });
  await github.commit(settings("1"));
  const other = await maintainer.opens({ title: "Not ours" });
  model.script(write("greet.txt", "hello\n"), approve("Added a greeting"));
  world.tolerate(/failed for good/);
  const issue = await maintainer.delegates({ title: "Greet" });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining("task:landed, action tag: 1 is not this run's")]);
  expect(github.comments(issue).join()).not.toContain("Over to");

  await github.commit(settings("{{ task.number }}"));
  await maintainer.comments(issue, "/factory run");
  await world.settle();

  const labelsOf = ({ number }: { number: number }) =>
    github.repository.issues[number - 1]?.labels.map(({ name }) => name);
  expect([labelsOf(other), labelsOf(issue)]).toEqual([[], ["ready-for-agent", "landed"]]);
  expect(github.comments({ number: 3 })).toEqual([expect.stringContaining("Landed Greet")]);
  expect(github.comments(issue).join()).toContain("Over to @maintainer");
});
