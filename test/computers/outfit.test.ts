import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Computer, Computers } from "../../src/computers/computer.ts";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { openSandboxComputers } from "../../src/computers/open-sandbox/open-sandbox-computers.ts";
import { logOf, verdictOf } from "../../src/core/proof.ts";
import { Settings } from "../../src/core/settings.ts";
import { listen } from "../../src/server/listen.ts";
import { collect, noteLeftovers } from "../../src/steps/collect.ts";
import { equip } from "../../src/steps/equip.ts";
import { readRecipe } from "../../src/steps/read-recipe.ts";
import { runRecipe } from "../../src/steps/run-recipe.ts";
import { packaged } from "../../src/text/packaged.ts";
import { makeOrigin } from "../git/origin.ts";
import { startOpenSandbox } from "../support/open-sandbox/stand-in.ts";
import { allLines, outputOf } from "./fixtures.ts";
import { postgres, sql } from "./postgres.ts";

const conditions = { minutes: 1, signal: new AbortController().signal };

async function local(folder: string, port = 0): Promise<Computers> {
  const egress = { ports: [port], resolve: async () => "127.0.0.1", permits: () => true };
  return localComputers({ folder: join(folder, "computers"), gatewayPort: undefined, programs: [], egress });
}

async function rented(): Promise<Computers> {
  const { url, apiKey, close } = await startOpenSandbox({ images: { chosen: {} } });
  onTestFinished(close);
  const sizes = { cpus: 1, memoryMb: 512, lifeSeconds: 300 };
  // The server lacks the deployment's image, so a computer can only be of the chosen one.
  return openSandboxComputers({ url, apiKey, deployment: "1", image: "usual", gatewayUrl: "http://g.test", ...sizes });
}

/** A repository with these settings, as `script` leaves it. */
async function project(open: (folder: string) => Promise<Computers>, settings: object, script?: string) {
  const { repository, base, folder } = await makeOrigin(script);
  const computers = await open(folder);
  onTestFinished(() => computers.close());
  const { recipe, outfit } = await readRecipe(repository, Settings.parse(settings), base);

  async function create(name: string) {
    const spec = { name, image: "chosen", checkout: repository.checkout(base, "work"), allowedHosts: ["npm.test"] };
    return equip(await computers.create(spec), outfit);
  }
  const follow = (computer: Computer) => runRecipe(computer, recipe, conditions);
  return { base, create, follow };
}

describe.for([
  ["local", local],
  ["OpenSandbox", rented],
] as const)("on the %s computer", ([, open]) => {
  test("two computers at once each have a PostgreSQL, which ends with a halt and starts again", async () => {
    const { create, follow } = await project(open, { ...postgres, checks: [sql("select 1")] });
    const [one, two] = await Promise.all([create("one"), create("two")]);
    expect(await Promise.all([one, two].map(follow))).toMatchObject(
      Array(2).fill({ results: [{ command: "start-service postgres", status: "passed" }, { status: "passed" }] }),
    );
    await outputOf(one, sql("create table notes as select 42"));
    expect((await two.run(sql("table notes"))).output).toContain("does not exist");

    await one.halt();
    expect((await one.run(sql("table notes"))).output).toContain("Connection refused");
    expect(verdictOf(await follow(one))).toBe("passed");
    expect(await outputOf(one, sql("table notes"))).toBe("42");
  });

  test("variables stay text, and reach the agent's commands but not the agent", async () => {
    const word = "it's $(id) `id` $HOME\n\\n";
    const computer = await (await project(open, { env: { WORD: word } })).create("one");
    expect(await outputOf(computer, "printenv WORD")).toBe(word);
    const agent = await computer.start(
      "agent",
      `printenv WORD; bash -c 'echo \${#WORD}; WORD=own bash -c "printenv WORD"'`,
    );
    expect((await allLines(agent)).map(({ text }) => text)).toEqual([`${word.length}`, "own"]);
  });
});

test.for([
  ["echo disk full; exit 3", 30, /disk full\nnot yet\nThe service db ended before it was ready/],
  ["echo warming up; sleep 600", 3, /warming up\nnot yet\nThe service db was not ready after 3 s/],
  ["no-such-db --serve", 30, /This computer has no no-such-db\. Install it in `setup`, or ask the admin/],
] as const)("a service that runs %s fails with its log", async ([run, seconds, log]) => {
  const services = [{ name: "db", run, ready: "echo not yet; false", seconds }];
  const { create, follow } = await project(local, { services, checks: ["true"] });
  const trial = await follow(await create("one"));
  expect(trial.results.map(({ status }) => status)).toEqual(["failed", "skipped"]);
  expect(logOf(trial, "failed")).toMatch(log);
});

test("case 20: a pnpm repository with no settings is installed with pnpm, and gets no package-lock.json", async () => {
  const port = await servePnpm();
  const scripts = { test: "node -p process.env.npm_config_user_agent" };
  const { base, create, follow } = await project(
    (folder) => local(folder, port),
    {},
    `echo '${JSON.stringify({ scripts })}' > package.json
    printf "lockfileVersion: '9.0'\\nimporters:\\n  .: {}\\n" > pnpm-lock.yaml`,
  );
  const computer = await create("one");
  await computer.write({ "/home/agent/.npmrc": `registry=http://npm.test:${port}` });
  expect((await follow(computer)).results).toMatchObject([
    { command: "pnpm install --frozen-lockfile", status: "passed" },
    { command: "pnpm run test", status: "passed", tail: expect.stringMatching(/^pnpm\/\d/m) },
  ]);

  await noteLeftovers(computer, base);
  await allLines(await computer.start("agent", "bash -c 'pnpm test && touch tested'"));
  const { patch } = await collect(computer, base);
  expect(
    Buffer.from(patch)
      .toString()
      .match(/^diff .*/gm),
  ).toEqual(["diff --git a/tested b/tested"]);
});

/** A registry that has the real pnpm, which `npm test` fetches beforehand. */
async function servePnpm() {
  const cache = packaged("node_modules/.cache");
  const file = (await readdir(cache)).find((name) => name.startsWith("pnpm-")) ?? expect.unreachable("Use npm test");
  const manifest = { name: "pnpm", version: file.slice(5, -4), bin: { pnpm: "bin/pnpm.cjs" } };
  const registry = new Hono()
    .get("/pnpm.tgz", async (c) => c.body(await readFile(join(cache, file))))
    .get("/pnpm", (c) =>
      c.json({
        name: "pnpm",
        versions: { [manifest.version]: { ...manifest, dist: { tarball: `${c.req.url}.tgz` } } },
      }),
    );
  const server = await listen(registry, "127.0.0.1", 0);
  onTestFinished(() => server.close());
  return server.port;
}
