import { expect, test } from "vitest";
import { readConfig } from "../../src/config/config.ts";
import { chooseModel } from "../../src/config/model.ts";
import { Settings } from "../../src/core/settings.ts";

function choose(environment: object, settings: object) {
  return chooseModel(readConfig({ FACTORY_MODEL: "usual", ...environment }), Settings.parse(settings));
}

test.each([
  [{}, {}, "usual", "medium"],
  [{}, { model: "usual", effort: "low" }, "usual", "low"],
  [{ FACTORY_OTHER_MODELS: "small, Qwen/Big" }, { model: "Qwen/Big" }, "Qwen/Big", "medium"],
  [{ FACTORY_MAX_EFFORT: "high" }, { effort: "high" }, "usual", "high"],
  [{ FACTORY_MAX_EFFORT: "low" }, {}, "usual", "medium"],
])("with %j, %j runs %s at %s", (environment, settings, model, effort) => {
  expect(choose(environment, settings)).toEqual({ model, effort });
});

test.each([
  [{}, { model: "big" }, /Choose from usual, or .*FACTORY_OTHER_MODELS/],
  [{}, { effort: "high" }, /Choose from minimal, low, medium, or .*FACTORY_MAX_EFFORT/],
  [{ FACTORY_MAX_EFFORT: "high" }, { effort: "xhigh" }, /"xhigh" is not allowed/],
])("with %j, %j is refused", (environment, settings, detail) => {
  const problem = { code: "settings_invalid", detail: expect.stringMatching(detail) };
  expect(() => choose(environment, settings)).toThrow(expect.objectContaining({ problem }));
});
