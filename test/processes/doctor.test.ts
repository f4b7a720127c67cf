import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import type { ScriptedModel } from "../../playground/model/scripted-model.ts";
import { run, say } from "../../playground/model/steps.ts";
import { codexPrograms } from "../../src/agents/codex/programs.ts";
import { listen } from "../../src/server/listen.ts";
import { readManifest } from "../../src/server/setup/manifest.ts";
import { startOpenSandbox } from "../support/open-sandbox/stand-in.ts";
import { emptyFolder, noApp, surroundings } from "./command.ts";

/** Does as the doctor's prompt asks, knowing only what it is sent. */
function obey(model: ScriptedModel) {
  model.otherwise((prompt) => [
    run(/`(cat .*?)`/.exec(prompt)?.[1] ?? ""),
    {
      kind: "message",
      get text() {
        return JSON.stringify({ word: /([0-9a-f]{12})\s+Exit code/.exec(model.request(2).text)?.[1] });
      },
    },
  ]);
}

function troubles(stdout: string) {
  return stdout.split("\n").filter((line) => !line.startsWith("ok "));
}

function lines(...patterns: RegExp[]) {
  return patterns.map((pattern) => expect.stringMatching(pattern));
}

async function serving(routes: Hono) {
  const { port, close } = await listen(routes, "127.0.0.1", 0);
  onTestFinished(close);
  return port;
}

test("beside a running Factory, every check passes and nothing is left", async () => {
  const { start, command, model, folder } = await surroundings();
  const health = new URL("/healthz", await start().webhookUrl());
  const TMPDIR = await emptyFolder();
  obey(model);

  const { exitCode, stdout } = await command(["doctor"], { TMPDIR }).child;

  expect(troubles(stdout)).toEqual([]);
  expect(stdout).toMatch(/Installation on acme.*Redis is append-only.*git version.*Model calls a tool.*released/s);
  expect(exitCode).toBe(0);
  expect([await readdir(TMPDIR), await readdir(join(folder, "data/computers"))]).toEqual([[], []]);
  expect((await fetch(health)).status).toBe(200);
});

test("each fault gets its line and remedy, and the checks go on", async () => {
  const { command, startRedis, model, folder } = await surroundings();
  const { default_permissions: permissions, default_events: events } = readManifest();
  const github = new Hono()
    .get("/app", (context) => context.json({ permissions, events: events.filter((event) => event !== "push") }))
    .get("/app/installations", (context) =>
      context.json([
        { account: { login: "acme" }, permissions: { ...permissions, metadata: "write" }, events },
        { account: { login: "globex" }, permissions: { ...permissions, contents: "read" }, events },
        { account: { login: "initech" }, permissions, events, suspended_at: "2026-01-01T00:00:00Z" },
      ]),
    );
  const { url: REDIS_URL } = await startRedis();
  const redis = new Redis(REDIS_URL);
  await redis.config("SET", "maxmemory-policy", "allkeys-lru");
  await redis.config("SET", "appendonly", "no");
  await redis.quit();
  const bin = join(folder, "bin");
  await mkdir(bin);
  const oldGit = `#!/bin/sh\n[ "$1" = --version ] && exec echo git version 2.9.5\nPATH=\${PATH#*:} exec git "$@"`;
  await writeFile(join(bin, "git"), oldGit, { mode: 0o755 });
  model.script(say('{"word":"guess"}'));

  const GITHUB_API_URL = `http://127.0.0.1:${await serving(github)}`;
  const settings = { GITHUB_API_URL, REDIS_URL, PATH: `${bin}:${process.env.PATH}` };
  const { exitCode, stdout } = await command(["doctor"], settings).child;

  expect(troubles(stdout)).toEqual(
    lines(
      /^FAIL {2}App permissions and events: .* It needs the event push\. Add/,
      /^FAIL {2}Installation on globex: .* It needs the permission contents: write\. .*must accept/,
      /^FAIL {2}Installation on initech: .*Unsuspend/,
      /^FAIL {2}Redis evicts nothing: .*allkeys-lru.*noeviction/,
      /^FAIL {2}Redis is append-only: .*appendonly yes/,
      /^FAIL {2}git version: .*2\.38.*2\.9\.5/,
      /^FAIL {2}Model calls a tool: .*guess.*FACTORY_MODEL/,
    ),
  );
  expect(exitCode).toBe(1);
});

test("with no App and no Redis, it still tries a computer", async () => {
  const { command, folder } = await surroundings();

  const { exitCode, stdout } = await command(["doctor"], { ...noApp, REDIS_URL: join(folder, "none.sock") }).child;

  expect(troubles(stdout)).toEqual(
    lines(/^FAIL.*no GitHub App yet/, /^skip {2}App/, /^FAIL.*Check `REDIS_URL`/, /^skip {2}Redis/, /^skip {2}Model/),
  );
  expect(stdout).toContain("ok    Computer runs a command");
  expect(exitCode).toBe(1);
});

test("an App that is installed nowhere, and a wrong model key, are named", async () => {
  const { command } = await surroundings();
  const { default_permissions: permissions, default_events: events } = readManifest();
  const github = new Hono()
    .get("/app", (context) => context.json({ permissions, events }))
    .get("/app/installations", (context) => context.json([]));

  const settings = { GITHUB_API_URL: `http://127.0.0.1:${await serving(github)}`, OPENAI_API_KEY: "wrong" };
  const { stdout } = await command(["doctor"], settings).child;

  expect(troubles(stdout)).toEqual(lines(/^FAIL.*not installed anywhere/, /^FAIL {2}Model calls a tool: .*key/));
});

test("refused credentials, and a gateway port that is taken, are named", async () => {
  const { command } = await surroundings();
  const origin = `http://127.0.0.1:${await serving(new Hono())}`;
  const settings = { OPEN_SANDBOX_URL: origin, OPEN_SANDBOX_API_KEY: "key", FACTORY_GATEWAY_URL: origin };

  const { stdout } = await command(["doctor"], { ...settings, APP_ID: "999999" }).child;

  expect(troubles(stdout)).toEqual(
    lines(/^FAIL.*does not accept/, /^skip/, /^FAIL.*gateway's port is taken.*FACTORY_GATEWAY_PORT/, /^skip/, /^skip/),
  );
});

test("with OpenSandbox and a shared Redis, it goes through the gateway of the worker that holds the port", async () => {
  const { command, startRedis, model } = await surroundings();
  const server = await startOpenSandbox({ images: { "factory-codex": { programs: codexPrograms() } } });
  onTestFinished(() => server.close());
  const { port, close } = await listen(new Hono(), "127.0.0.1", 0);
  await close();
  server.services.push({ host: "gateway.test", port });
  const settings = {
    REDIS_URL: (await startRedis()).url,
    OPEN_SANDBOX_URL: server.url,
    OPEN_SANDBOX_API_KEY: server.apiKey,
    FACTORY_GATEWAY_URL: `http://gateway.test:${port}`,
  };
  await command(["worker"], settings).prints(/Factory is ready/);
  obey(model);

  const { exitCode, stdout } = await command(["doctor"], settings).child;

  expect(troubles(stdout)).toEqual(lines(/^note.*port is taken/));
  expect(exitCode).toBe(0);
  expect(await command(["computers", "list"], settings).child).toMatchObject({ exitCode: 0, stdout: "" });
});
