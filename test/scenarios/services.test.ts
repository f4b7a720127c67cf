import { expect } from "vitest";
import { approve, run } from "../../playground/model/steps.ts";
import { postgres, sql } from "../computers/postgres.ts";
import { test } from "../support/world.ts";

function settings(values: object) {
  return { ".github/factory.yml": JSON.stringify(values) };
}

test("setup, a resumed agent and the checks all have PostgreSQL and the variables", async ({ world }) => {
  const { maintainer, model, github } = world;
  // These would lead Codex and Factory's own git astray, if they had them.
  const env = { ...postgres.env, OPENAI_BASE_URL: "http://127.0.0.1:1", GIT_DIR: "/nowhere", API_KEY: 7 };
  const setup = [sql("create table notes as select 6 as n")];
  await github.commit(settings({ ...postgres, env, setup, checks: [`${sql("table notes")} | grep -x 6`] }));
  model.script(
    run(sql("update notes set n = n * $API_KEY")),
    run("sleep 610"),
    run(`${sql("table notes")} > answer`),
    approve("Answered"),
  );
  await maintainer.delegates({ title: "Answer" });
  await world.runs("sleep 610");
  await world.restart();
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["answer"] }]);
  expect(github.gitSays("show", "factory/issue-1:answer")).toBe("42");
});

test("a service that does not come up, or an image that cannot be had, is told before the model is", async ({
  world,
}) => {
  const { maintainer, model, github } = world;
  await github.commit(settings({ services: [{ name: "db", run: "echo disk $((6 * 7)) is full", ready: "false" }] }));
  const first = await maintainer.delegates({ title: "One" });
  await world.settle();
  await github.commit(settings({ image: "factory-java" }));
  const second = await maintainer.delegates({ title: "Two" });
  await world.settle();

  expect(github.comments(first).join()).toMatch(/did not come up.*disk 42 is full/s);
  expect(github.comments(second).join()).toContain("the local computer has none");
  expect(model.requests).toEqual([]);
});
