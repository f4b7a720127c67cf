import { expect, test } from "vitest";
import { recipeOf } from "../../src/core/recipe.ts";

const tested = { "package.json": '{"scripts": {"test": "vitest"}}' };
const using = (packageManager: string) => ({
  "package.json": JSON.stringify({ packageManager, scripts: { test: "vitest" } }),
});
const pytest = '[[package]]\r\nname = "pytest"\r\n';

test.for<[string, Record<string, string>, string[], string[]]>([
  ["nothing known", { Makefile: "" }, [], []],
  ["npm", { ...tested, "package-lock.json": "" }, ["npm ci"], ["npm run test"]],
  ["npm with no lockfile", tested, ["npm install --no-package-lock"], ["npm run test"]],
  [
    "npm's placeholder",
    { "package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' },
    ["npm install --no-package-lock"],
    [],
  ],
  [
    "several scripts, after a byte order mark",
    { "package.json": '\uFEFF{"scripts": {"test": "a", "start": "b", "lint": "c", "build": "d", "typecheck": " "}}' },
    ["npm install --no-package-lock"],
    ["npm run build", "npm run lint", "npm run test"],
  ],
  ["a broken manifest", { "package.json": "{", "package-lock.json": "" }, ["npm ci"], []],
  [
    "pnpm beside a stray lockfile",
    { ...tested, "pnpm-lock.yaml": "", "package-lock.json": "" },
    ["pnpm install --frozen-lockfile"],
    ["pnpm run test"],
  ],
  ["pnpm by name", using("pnpm@10.0.0"), ["pnpm install --no-lockfile"], ["pnpm run test"]],
  ["Yarn 1", { ...using("yarn@1.22.22"), "yarn.lock": "" }, ["yarn install --frozen-lockfile"], ["yarn run test"]],
  [
    "Yarn 4 by name",
    { ...using("yarn@4.5.0"), "yarn.lock": "" },
    ["corepack yarn install --immutable"],
    ["corepack yarn run test"],
  ],
  [
    "Yarn 4 by its lockfile",
    { ...tested, "yarn.lock": "# Generated\n\n__metadata:\n" },
    ["corepack yarn install --immutable"],
    ["corepack yarn run test"],
  ],
  ["Bun", { ...tested, "bun.lockb": "" }, ["bun install --frozen-lockfile"], ["bun run test"]],
  ["uv", { "uv.lock": pytest }, ["uv sync --locked --all-groups"], ["uv run --no-sync pytest"]],
  [
    "uv with pytest in an extra",
    { "uv.lock": `${pytest}requires-dist = [{ name = "pytest", marker = "extra == 'dev'" }]` },
    ["uv sync --locked --all-groups --extra dev"],
    ["uv run --no-sync pytest"],
  ],
  ["uv with no pytest", { "uv.lock": "" }, ["uv sync --locked --all-groups"], []],
  ["Cargo with no lockfile", { "Cargo.toml": "" }, ["cargo fetch"], ["cargo test --workspace"]],
  [
    "Go and Cargo together",
    { "go.mod": "", "Cargo.toml": "", "Cargo.lock": "" },
    ["go mod download", "cargo fetch --locked"],
    ["go test ./...", "cargo test --workspace --locked"],
  ],
])("the recipe of %s", ([, files, setup, checks]) => {
  expect(recipeOf({}, new Map(Object.entries(files)))).toEqual({ setup, checks });
});

test.for([
  [{ checks: ["make"] }, { setup: ["go mod download"], checks: ["make"] }],
  [{ setup: [] }, { setup: [], checks: ["go test ./..."] }],
  [{ checks: [] }, { setup: ["go mod download"], checks: [] }],
  [{ checks: [" "] }, { setup: ["go mod download"], checks: [] }],
])("the settings %j replace only the list that they give", ([settings = {}, recipe]) => {
  expect(recipeOf(settings, new Map([["go.mod", ""]]))).toEqual(recipe);
});
