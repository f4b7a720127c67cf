import { expect } from "vitest";
import { approve, run } from "../../playground/model/steps.ts";
import { settingsPath } from "../../src/core/settings.ts";
import { test } from "../support/world.ts";

test("a worker with Claude Code and no OpenAI key takes an agent:claude issue to a pull request", async ({ world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/OPENAI_API_KEY is not set/);
  await world.restart({ ...world.claudeEnv, OPENAI_API_KEY: "", OPENAI_BASE_URL: "", FACTORY_AGENTS: "Claude" });
  // The model is for the repository's own agent, and the address is for its own programs.
  const env = "env:\n  GREETING: shwmae\n  ANTHROPIC_BASE_URL: http://127.0.0.1:1\n";
  await github.commit({ [settingsPath]: `model: gpt-6.3-astra\n${env}` });
  model.script(
    run('echo "$GREETING, $(gh api repos/{owner}/{repo}/issues/1 --jq .title)" | tee greeting.txt'),
    approve("Added a greeting"),
  );

  const issue = await maintainer.delegates({ title: "Greet", labels: ["ready-for-agent", "agent:claude"] });
  await world.settle();

  expect(github.problems(issue)).toEqual([]);
  expect(github.pullRequests()).toHaveLength(1);
  expect(model.request(1).body).toMatchObject({ model: "claude-opus-5-6", output_config: { effort: "medium" } });
  expect(model.request(2).body.input).toContainEqual({ output: "shwmae, Greet" });
});
