import { expect, test } from "vitest";
import {
  changesInputs,
  installsOf,
  isInput,
  needsColdTry,
  standsAlone,
  surplusWarmStarts,
} from "../../src/core/warm-start.ts";

const ci = ["npm ci"];

test.for<[string[], number]>([
  [["npm ci", "go mod download", "npm run build", "npm ci"], 2],
  [["start-service db", "cd web && pnpm install --frozen-lockfile\r\n"], 1],
  [["corepack yarn install --immutable", "uv sync --locked --all-groups", "cargo fetch --locked"], 3],
  [["make generate", "npm ci"], 0],
  [["npm ci && npm run build"], 0],
  [["npm ci\nnpm run build"], 0],
  [["npm ci $(cat flags)"], 0],
  [["npm install"], 0],
  [["pnpm install --frozen-lockfile=false"], 0],
  [["start-service db"], 0],
])("promise 5: of the setup %j, %i commands only install", ([setup, count]) => {
  expect(installsOf({ setup, checks: [] })).toHaveLength(count);
});

test("a warm start depends on manifests and lockfiles in any folder, and on no source", () => {
  const inputs = ["package.json", "apps/web/package.json", "go.sum", ".yarn/patches/a", "a/node_modules/b.js", "a.tgz"];
  const others = ["src/index.ts", "my-package.json", "package.json.md", "README.md"];
  expect([...inputs, ...others].filter((path) => isInput(path, ci))).toEqual(inputs);
  expect(["package.json", "a/.gitattributes"].filter((path) => isInput(path, []))).toEqual(["a/.gitattributes"]);
});

test.for<[string, boolean]>([
  ["diff --git a/yarn.lock b/yarn.lock\n", true],
  ['diff --git a/a b/a\n+a\ndiff --git "a/\\303\\251 a/package.json" "b/\\303\\251 a/package.json"\n', true],
  ["diff --git a/a.md b/a.md\n+diff --git a/yarn.lock b/yarn.lock\n", false],
])("whether the patch %j changes an input is %s", ([patch, changes]) => {
  expect(changesInputs(patch, ci)).toBe(changes);
});

test("promise 5: installs stay only if they are seen to have read nothing but their inputs", () => {
  expect(standsAlone(ci, ["package.json", "package-lock.json"])).toBe(true);
  expect(standsAlone(ci, ["package.json", "schema.sql"])).toBe(false);
  expect(standsAlone(ci, [])).toBe(false);
  expect(standsAlone(["uv sync --locked"], ["uv.lock"])).toBe(false);
});

test.for([
  ["setup", "Exit code 1.", true],
  ["check", "EXDEV: cross-device link not permitted, rename", true],
  ["check", "expected 1 to be 2", false],
] as const)("whether a %s that fails with %j is tried cold is %s", ([role, tail, tried]) => {
  const results = [{ role, tail, command: "a", status: "failed" as const, seconds: 1 }];
  expect(needsColdTry({ results, refusedHosts: [] })).toBe(tried);
});

test("the newest warm starts stay, three for a repository, twenty in all and none for over a week", () => {
  const kept = (keys: string[]) => keys.map((key, age) => ({ key, keptAt: -age }));
  expect(surplusWarmStarts(kept(["1-a", "1-b", "2-a", "1-c", "1-d"]), 0)).toEqual(["1-d"]);
  expect(surplusWarmStarts(kept(Array.from({ length: 21 }, (_, id) => `${id}-a`)), 0)).toEqual(["20-a"]);
  expect(surplusWarmStarts(kept(["1-a", "2-a"]), 7 * 24 * 3600_000 - 1)).toEqual(["2-a"]);
});
