import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { packaged } from "../../src/text/packaged.ts";

const everyday = "sh node npm env dirname cmp cp find id mkdir mv touch uname git flock prlimit setpriv".split(" ");

const program = `
  process.on("SIGTERM", () => { console.log("stopped"); process.exit(); });
  console.log(JSON.stringify(process.argv.slice(2)));
  setTimeout(() => {}, 30_000);`;

/** A clone with Factory's scripts and no dependencies, on a machine that has `programs` and no package manager. */
async function makeClone(programs = ["redis-server", "bwrap"]) {
  const cwd = await mkdtemp(join(tmpdir(), "factory clone "));
  onTestFinished(() => rm(cwd, { recursive: true }));
  for (const folder of ["bin", "cli", "scripts", "compiler"]) await mkdir(join(cwd, folder));
  for (const name of [...everyday, ...programs]) {
    await symlink((await execa("sh", ["-c", `command -v ${name}`])).stdout, join(cwd, "bin", name));
  }

  const scripts = { ...JSON.parse(await readFile(packaged("package.json"), "utf8")).scripts, build: "tsc" };
  const files = {
    "package.json": JSON.stringify({ name: "clone", scripts, devDependencies: { compiler: "file:compiler" } }),
    "compiler/package.json": JSON.stringify({ name: "compiler", version: "1.0.0", bin: { tsc: "tsc" } }),
    "compiler/tsc": "#!/bin/sh\necho compiled; cp -r cli dist/",
    "cli/factory.js": program,
  };
  for (const [path, text] of Object.entries(files)) await writeFile(join(cwd, path), text, { mode: 0o755 });
  await cp(packaged("scripts/setup.sh"), join(cwd, "scripts/setup.sh"));

  const env = { PATH: join(cwd, "bin"), HOME: cwd, npm_config_offline: "true", npm_config_update_notifier: "false" };
  const run = execa({ cwd, env, extendEnv: false, reject: false });
  await run`npm install --package-lock-only --ignore-scripts`;
  return { cwd, run };
}

test("does only what is missing or stale, and keeps stdout clear", async () => {
  const { cwd, run } = await makeClone();
  const first = await run`scripts/setup.sh`;
  expect(first).toMatchObject({ exitCode: 0, stdout: "", stderr: expect.stringMatching(/npm packages.*compiled/s) });
  expect(await run`scripts/setup.sh`).toMatchObject({ exitCode: 0, stderr: "" });

  await writeFile(join(cwd, "cli/factory.js"), "");
  expect((await run`scripts/setup.sh`).stderr).toBe("setup: building\ncompiled");

  await writeFile(join(cwd, "package-lock.json"), "\n", { flag: "a" });
  expect((await run`scripts/setup.sh`).stderr).toContain("installing npm packages");
});

test("names the programs that it cannot install", async () => {
  const { run } = await makeClone([]);
  expect(await run`scripts/setup.sh`).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/package manager, then run this again: redis-server bubblewrap$/),
  });
});

test("refuses an old Node, also once the packages are there", async () => {
  const { cwd, run } = await makeClone();
  await run`scripts/setup.sh`;
  await rm(join(cwd, "bin/node"));
  await writeFile(join(cwd, "bin/node"), "#!/bin/sh\necho v24.16.0", { mode: 0o755 });
  expect(await run`scripts/setup.sh`).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("needs Node 26") });
});

test("flags and SIGTERM reach the program through npm", async () => {
  const { run } = await makeClone();
  const npm = run`npm run --silent playground -- --serve ${"a b"}`;
  const lines = npm[Symbol.asyncIterator]();
  expect((await lines.next()).value).toBe('["playground","--serve","a b"]');
  npm.kill("SIGTERM");
  expect((await lines.next()).value).toBe("stopped");
  await npm;
});
