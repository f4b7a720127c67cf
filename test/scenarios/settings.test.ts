import { expect } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

test("a repository's model waits for the admin's leave, then runs with its prompt and its wording", async ({
  world,
}) => {
  const { maintainer, model, github } = world;
  await github.commit({
    ".github/factory.yml": "model: small-coder\neffort: low\n",
    ".github/factory/prompts/all.md": "Indent with tabs.\n",
    ".github/factory/prompts/task.md": "Add a changelog line.\n",
    ".github/factory/prompts/follow-up.md": "Change as little as you can.\n",
    ".github/factory/templates/pull-request.md": "## What changed\r\n\r\n{{ reports }}\r\n",
  });
  const issue = await maintainer.delegates({ title: "Add a greeting" });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining('"small-coder" is not allowed')]);
  expect(model.requests).toEqual([]);

  await world.restart({ FACTORY_OTHER_MODELS: "small-coder" });
  model.script(write("greet.ts", "greet();\n"), approve("Added a greeting"));
  await maintainer.comments(issue, "/factory run");
  await world.settle();

  const { body, text } = model.request(1);
  expect(body).toMatchObject({ model: "small-coder", reasoning: { effort: "low" } });
  expect(text).toMatch(/Indent with tabs.*Add a changelog line/s);
  expect(text).not.toContain("Change as little");
  expect(github.pullRequests()).toMatchObject([
    { draft: false, body: expect.stringMatching(/Closes #\d.*Not verified.*## What changed\n\nAdded a greeting/s) },
  ]);
});
