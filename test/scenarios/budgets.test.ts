import { expect, onTestFinished, vi } from "vitest";
import { apiError, approve, refuse, run, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

const keepNone = { FACTORY_KEEP_SECONDS: "0" };

test("promise 9: a model that never stops is cut off at the budget, and a writer goes on from its work", async ({
  world,
}) => {
  const { maintainer, model, github } = world;
  await world.restart(keepNone);
  await github.commit({ ".github/factory.yml": "limits: { targetTokens: 60000 }\n" });
  model.script(write("half.txt", "half\n"), ...Array.from({ length: 100 }, () => run("true")));
  const issue = await maintainer.delegates({ title: "Endless" });
  await world.settle();

  expect(model.requests.length).toBeLessThan(30);
  expect(github.problems(issue)).toEqual([expect.stringMatching(/target_budget_spent.*work so far is kept/s)]);

  model.script(write("rest.txt", "rest\n"), approve("Finished"));
  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ files: ["half.txt", "rest.txt"] }]);
});

test("a rate limit parks the task, which goes on by itself with its work so far", async ({ world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/The model provider refused a request/);
  const limit = refuse(429, apiError("Slow down", "rate_limit_exceeded"), { "retry-after": "120" });
  model.script(write("half.txt", "half\n"), limit);
  model.script(write("rest.txt", "rest\n"), approve("Finished"));
  const issue = await maintainer.delegates({ title: "Busy" });
  await world.settle();

  expect(model.requests).toHaveLength(2);
  expect(github.status(issue)).toContain("rate limit");

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 120_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await world.restart();
  await world.until(() => github.pullRequests().length > 0);
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ files: ["half.txt", "rest.txt"] }]);
  expect(github.problems(issue)).toEqual([]);
});
