import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { packaged } from "../../src/text/packaged.ts";

const floors = [
  ["cli"],
  ["jobs", "src/server", "src/gateway"],
  ["src/steps"],
  ["src/ledger", "src/github", "src/agents"],
  ["src/computers", "src/git", "src/artifacts", "src/text", "src/config"],
  ["src/core"],
];

type Case = [folder: string, code: string, rule: string | undefined];

const imports = "lint/style/noRestrictedImports";
const globals = "lint/style/noRestrictedGlobals";
const env = "lint/style/noProcessEnv";

function importing(path: string) {
  return `import { a } from "${path}"; a();`;
}

/** Every folder against every other. */
const floorCases = floors.flatMap((floor, height) =>
  floor.flatMap((from) => {
    const below = floors.slice(height + 1).flat();
    const others = [...floors.flat(), "playground"].filter((to) => to !== from);
    return others.map((to): Case => {
      const path = relative(from, `${to}/a.ts`);
      return [from, importing(path), from === "cli" || below.includes(to) ? undefined : imports];
    });
  }),
);

const cases: Case[] = [
  ...floorCases,
  ["jobs", importing("./publish.ts"), imports],
  ["src/computers/local", importing("../../git/a.ts"), imports],
  ["src/computers/local", importing("../computer.ts"), undefined],
  ["src/git", 'import type { A } from "../ledger/a.ts"; export type B = A;', imports],
  ["src/git", 'export { a } from "../ledger/a.ts";', imports],
  ["src/git", 'await import("../ledger/a.ts");', imports],
  ["src/core", importing("zod"), undefined],
  ["src/core", importing("./problems/git.ts"), undefined],
  ["src/core/problems", importing("../problem.ts"), undefined],
  ["src/core", importing("node:fs/promises"), imports],
  ["src/core", importing("yaml"), imports],
  ["src/core", importing("@octokit/webhooks"), imports],
  ["src/core", "export const a = Date.now();", "plugin"],
  ["src/core", "export const a = new Date();", "plugin"],
  ["src/core", "export const a = new Date(0);", undefined],
  ["src/core", "export const a = Math.random();", "plugin"],
  ["src/core", "export async function a(): Result {}", "plugin"],
  ["src/core", "export const a = [1].map(async (b) => b);", "plugin"],
  ["src/core", "export const a = { async b(): Result {} };", "plugin"],
  ["src/core", "export class A { async b(): Result {} }", "plugin"],
  ["src/core", "export const a = crypto.randomUUID();", globals],
  ["src/core", "setTimeout(a, 1);", globals],
  ["src/git", "export const a = Date.now();", undefined],
  ["src/git", "export const a = process.env.A;", env],
  ["src/git", 'import { env } from "node:process"; export const a = env.A;', env],
  ["cli", "export const a = process.env.A;", env],
  ["src/config", "export const a = process.env.A;", undefined],
  ["playground", "export const a = process.env.A;", undefined],
  ["src/git", "export function a() { return 1; }", "lint/nursery/useExplicitReturnType"],
  ["test", "export function a() { return process.env.A; }", undefined],
];

let diagnostics: { category: string; location: { path: string } }[];

beforeAll(async () => {
  const project = await mkdtemp(join(tmpdir(), "factory-lint-"));
  for (const path of ["biome.json", ".gitignore", "scripts/lint"]) {
    await cp(packaged(path), join(project, path), { recursive: true });
  }
  for (const [index, [folder, code]] of cases.entries()) {
    await mkdir(join(project, folder), { recursive: true });
    await writeFile(join(project, folder, `case-${index}.ts`), code);
  }
  const flags = ["lint", "--reporter=json", "--max-diagnostics=none"];
  const { stdout } = await execa(packaged("node_modules/.bin/biome"), flags, { cwd: project, reject: false });
  diagnostics = JSON.parse(stdout).diagnostics;
  await rm(project, { recursive: true });
});

test("each bad file breaks exactly its rule, and each good file breaks none", () => {
  const found = cases.map(([folder, code], index) => {
    const own = diagnostics.filter(({ location }) => location.path === `${folder}/case-${index}.ts`);
    return [folder, code, own.map(({ category }) => category).join() || undefined];
  });
  expect(found).toEqual(cases);
});
