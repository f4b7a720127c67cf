import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, run, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

test("case 13: a workflow edit is found before the push, and lands once permitted and approved", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(write(".github/workflows/ci.yml", "on: push\n"), approve("Added CI"));
  const issue = await maintainer.delegates({ title: "Add CI" });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringMatching(/\*\*Workflows\*\* permission.*work so far is kept/s)]);
  expect(await world.receipts(issue)).not.toContain("push.intended");

  await fetch(`${github.api}/_app/permissions`, {
    method: "PATCH",
    headers: { authorization: `token ${github.tokens.maintainer}` },
    body: JSON.stringify({ workflows: "write" }),
  });
  await maintainer.comments(issue, "/factory run");
  await world.settle();
  const held = github.problems(issue).at(-1) ?? "";
  expect(held).toContain("+on: push");
  expect(github.branches()).toEqual(["main"]);

  await maintainer.comments(issue, /\/factory approve \w+/.exec(held)?.[0] ?? "");
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ files: [".github/workflows/ci.yml"] }]);
});

test("a secret is held, stays only in the patch, and is taken out when a writer asks", async ({ world }) => {
  const { maintainer, model, github, redis, data } = world;
  const token = `ghp_${"a1".repeat(18)}`;
  await github.commit({ ".github/factory.yml": JSON.stringify({ checks: ["cat config"] }) });
  model.script(run(`echo ${token} | tee config; env`), approve(`Used ${token}`));
  model.script(write("config", "from the environment\n"), approve(`Took out ${token}`));
  const issue = await maintainer.delegates({ title: `Replace ${model.key}`, body: `It was ${model.key}` });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringMatching(/\+REDACTED.*secret_found/s)]);

  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(github.pullRequests()).toMatchObject([
    { title: "Replace REDACTED", body: expect.stringContaining("Took out REDACTED") },
  ]);
  expect(github.gitSays("log", "-p", "factory/issue-1")).not.toContain(token);
  const receipts = await redis.xrange(`factory:receipts:${github.repository.id}-1`, "-", "+");
  expect(JSON.stringify(receipts)).toMatch(/Used REDACTED/);
  expect(JSON.stringify([receipts, github.comments(issue)])).not.toContain(token);

  const files = readdirSync(join(data, "artifacts"), { recursive: true, withFileTypes: true });
  const holders = files.filter((file) => {
    const text = file.isFile() ? readFileSync(join(file.parentPath, file.name), "utf8") : "";
    return text.includes(token) || text.includes(model.key);
  });
  expect(holders.map(({ name }) => name)).toEqual(["candidate.patch"]);
});
