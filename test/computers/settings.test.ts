import { expect, test } from "vitest";
import { parseDocument } from "yaml";
import { keepEnvAsTyped } from "../../src/config/env-as-typed.ts";
import { chooseImage, imageVariables } from "../../src/config/image.ts";
import { readSettings } from "../../src/config/settings.ts";
import { remedyOf } from "../../src/core/missing-tool.ts";
import { toolsOf } from "../../src/core/recipe.ts";
import { Settings } from "../../src/core/settings.ts";

test("numbers and booleans in env become text", () => {
  const env = { PORT: "5432", DEBUG: "false", TRUST_PROXY: "1", EMPTY: "" };
  expect(readSettings('env:\r\n  PORT: 5432\r\n  DEBUG: false\r\n  TRUST_PROXY: 1\r\n  EMPTY: ""\r\n')).toMatchObject({
    settings: { env },
  });
});

test("they keep the characters that were typed", () => {
  const document = parseDocument("env: { A: 3.10, B: 007, C: True, D: 12345678901234567890, E: 1e3 }");
  keepEnvAsTyped(document);
  expect(document.toJS().env).toEqual({ A: "3.10", B: "007", C: "True", D: "12345678901234567890", E: "1e3" });
});

test.for([
  ...["https_proxy", "NO_PROXY", "FACTORY_MODEL_KEY", "CODEX_HOME", "BASH_ENV", "PATH"].map((name) => [
    `env:\n  ${name}: a`,
    `:2: env.${name}: is the computer's own`,
  ]),
  ["env:\n  A;id: b", "must be a name"],
  ["env:\n  - A=b", '"NAME: value"'],
  ["env:\n  A: [b]", "must be one piece of text"],
  ["image: a b", "must be an image's name"],
  ["services:\n  postgres:\n    image: postgres", "must be a list"],
  ["services: [{ name: ../a, run: b, ready: c }]", "services.0.name"],
  ["services: [{ name: a, run: b }]", "services.0.ready: must not be empty"],
  ["services: [{ name: a, run: b, ready: c }, { name: a, run: d, ready: e }]", "a name of their own"],
])("%j is refused", ([text = "", words = ""]) => {
  expect(readSettings(text)).toMatchObject({ problem: { detail: expect.stringContaining(words) } });
});

test("a repository gets only an image that the admin allows, and only on OpenSandbox", () => {
  const plain = { OPEN_SANDBOX_URL: "http://127.0.0.1:1", FACTORY_IMAGE: "usual" };
  const wider = { ...plain, FACTORY_OTHER_IMAGES: imageVariables.FACTORY_OTHER_IMAGES.parse("go, java") };
  const java = Settings.parse({ image: "java" });
  expect(chooseImage(wider, Settings.parse({}))).toBe("usual");
  expect(chooseImage(wider, java)).toBe("java");
  expect(() => chooseImage(plain, java)).toThrow(/Allowed: usual\n.*FACTORY_OTHER_IMAGES/);
  expect(() => chooseImage({ ...wider, OPEN_SANDBOX_URL: undefined }, java)).toThrow("the local computer has none");
});

const pinned = (packageManager: string) => ({ "package.json": JSON.stringify({ packageManager }) });

test.for<[Record<string, string>, object]>([
  [{ "package-lock.json": "" }, {}],
  [{ "pnpm-lock.yaml": "lockfileVersion: '9.0'\r\n" }, { pnpm: "pnpm@10" }],
  [{ "pnpm-lock.yaml": "lockfileVersion: '6.0'" }, { pnpm: "pnpm@8" }],
  [pinned("pnpm@9.1.0+sha512.abc"), { pnpm: "pnpm@9.1.0" }],
  [pinned("pnpm@$(id)"), { pnpm: "pnpm@10" }],
  [{ "yarn.lock": "" }, { yarn: "yarn@1" }],
  [pinned("yarn@4.5.0"), { corepack: "corepack@0.36", yarn: "@yarnpkg/cli-dist@4.5.0" }],
  [{ "bun.lock": "" }, { bun: "bun@1" }],
])("%j may fetch %j", ([files, tools]) => {
  expect(toolsOf(new Map(Object.entries(files)))).toEqual(tools);
});

test.for([
  ["/bin/bash: line 1: uv: command not found", /no uv.*UV_INSTALL_DIR/],
  ["/bin/bash: line 1: cargo: command not found", /no cargo.*standalone installer/],
  ["sh: 1: go: not found", /no go.*\/usr\/local\/go/],
  ["Error: user: not found", /^$/],
] as const)("the remedy for %j", ([output, remedy]) => {
  expect(remedyOf(output) ?? "").toMatch(remedy);
});
