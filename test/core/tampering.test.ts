import { expect, test } from "vitest";
import { withScripts } from "../../src/core/manifest.ts";
import { type Edit, tamperingOf } from "../../src/core/tampering.ts";

/** Here a blob is its own text. */
function read(...edits: Edit[]) {
  const texts = new Map(edits.flatMap(({ before = "", after = "" }) => [before, after]).map((text) => [text, text]));
  const scripts = { pretest: "node tools/seed.js", test: "vitest", start: "node src/main.js" };
  return tamperingOf(edits, withScripts(["CI=1 ./ci.sh && bash -e run/all", "npm test", "cat README"], scripts), texts);
}

test.for<[string, boolean]>([
  ["test/sum.js", true],
  ["test.js", true],
  ["src/sum.spec.tsx", true],
  ["src/__tests__/sum.js", true],
  ["sum_test.go", true],
  ["app/test_sum.py", true],
  ["src/SumTest.java", true],
  ["src/latest.ts", false],
  ["contest/entry.ts", false],
])("deleting %s deletes a test: %s", ([path, counts]) => {
  expect(read({ path, before: "a", after: undefined }).deletedTests).toEqual(counts ? [path] : []);
});

test.for<[string, string[]]>([
  ["test/b.js", []],
  ["attic/a.js", ["test/a.js"]],
])("a test that is moved to %s", ([path, deleted]) => {
  const edits = [
    { path: "test/a.js", before: "a", after: undefined },
    { path, before: undefined, after: "a" },
  ];
  expect(read(...edits).deletedTests).toEqual(deleted);
});

test.for<[string, boolean]>([
  [".npmrc", true],
  ["web/vitest.config.mts", true],
  [".mocharc.yml", true],
  ["Makefile", true],
  ["tests/conftest.py", true],
  [".cargo/config.toml", true],
  ["node_modules/.bin/vitest", true],
  [".github/factory.yml", true],
  ["ci.sh", true],
  ["run/all", true],
  ["tools/seed.js", true],
  ["src/main.js", false],
  ["README", false],
  ["test/sum.test.ts", false],
  ["package-lock.json", false],
])("adding %s changes how checks run: %s", ([path, counts]) => {
  expect(read({ path, before: undefined, after: "a" }).changedRunners).toEqual(counts ? [path] : []);
});

test.for<[string, string, string, boolean]>([
  ["package.json", '{"scripts": {"test": "jest"}}', '{"scripts": {"test": "true"}}', true],
  ["web/package.json", "{}", '{"jest": {"testMatch": []}}', true],
  ["package.json", '{"scripts": {"test": "jest"}}', '{"dependencies": {"a": "1"}, "scripts": {"test":"jest"}}', false],
  ["pyproject.toml", "[project]", '[project]\n[tool.pytest.ini_options]\naddopts = "--co"', true],
  ["pyproject.toml", "[tool.pytest]\na = 1", '[project]\r\nname = "b"\r\n[tool.pytest]\r\na = 1\r\n', false],
  ["Cargo.toml", '[package]\nname = "a"', '[package]\nname = "a"\nautotests = false', true],
  ["Cargo.toml", "[dependencies]", '[dependencies]\nserde = "1"', false],
])("%s going from %j to %j changes how checks run: %s", ([path, before, after, counts]) => {
  expect(read({ path, before, after }).changedRunners).toEqual(counts ? [path] : []);
});
