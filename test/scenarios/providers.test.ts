import { expect, onTestFinished } from "vitest";
import { startModel } from "../../playground/model/scripted-model.ts";
import { approve, run, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

const providers = [
  { name: "OpenAI", base: "/v1", header: "authorization", model: "gpt-6.3-astra", plain: false },
  { name: "Azure", base: "/openai?api-version=2025-04-01-preview", header: "api-key", model: "coder", plain: true },
  { name: "OpenRouter", base: "/api/v1", header: "authorization", model: "openai/gpt-6.3-astra", plain: true },
  { name: "a server with no key", base: "/v1", header: null, model: "qwen3-coder:30b", plain: true },
];

test.for(providers)("an issue is delivered through $name", async ({ base, header, model, plain }, { world }) => {
  const provider = await startModel({ base, header });
  onTestFinished(() => provider.close());
  await world.restart({
    OPENAI_BASE_URL: provider.url,
    OPENAI_API_KEY: header ? provider.key : "",
    OPENAI_AUTH_HEADER: header ?? "",
    FACTORY_MODEL: model,
  });
  provider.script(write("greet.ts", "greet();\n"), run("rev greet.ts"), approve("Added a greeting"));
  await world.maintainer.delegates({ title: "Add a greeting" });
  await world.settle();

  expect(world.github.pullRequests()).toMatchObject([{ draft: false, files: ["greet.ts"] }]);
  const { body, headers, text } = provider.request(3);
  expect(text).toContain(";)(teerg");
  expect(body.model).toBe(model);
  expect(body).not.toHaveProperty("client_metadata");
  expect(body).not.toHaveProperty("max_output_tokens");
  expect(body).not.toHaveProperty("reasoning.summary");
  if (!plain) return;

  expect(new Set(body.tools?.map(({ type }) => type))).toEqual(new Set(["function"]));
  expect(new Set(body.input.map(({ type }) => type))).toEqual(
    new Set(["message", "function_call", "function_call_output"]),
  );
  expect(Object.keys(body.text ?? {})).toEqual(["format"]);
  expect(body.reasoning).toEqual({ effort: "medium" });
  expect(headers).not.toHaveProperty("x-openai-internal-codex-responses-lite");
});
