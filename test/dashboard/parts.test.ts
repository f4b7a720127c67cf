import { generateKeyPairSync } from "node:crypto";
import { Hono } from "hono";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { readConfig } from "../../src/config/config.ts";
import { summaryOf } from "../../src/core/summary.ts";
import { Board, boardKey } from "../../src/ledger/board.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Live } from "../../src/ledger/live.ts";
import { Queues } from "../../src/ledger/queues.ts";
import { AttemptRows } from "../../src/server/dashboard/attempts.ts";
import { readDiff } from "../../src/server/dashboard/diff.ts";
import { draw } from "../../src/server/dashboard/drawing.ts";
import { dashboardRoutes } from "../../src/server/dashboard/routes.ts";
import { serveDashboard } from "../../src/server/dashboard/serve.ts";
import { isDrawable, taskRows } from "../../src/server/dashboard/tasks.ts";
import { listen } from "../../src/server/listen.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { after, family, free, human, sub } from "../core/family.ts";
import { running } from "../core/story.ts";
import { test } from "../ledger/redis.ts";

const secrets = await Secrets.open();
const password = "twelve-or-more";
const basic = (given: string) => ({ authorization: `Basic ${btoa(`anyone:${given}`)}` });

function dashboard(redis, settings = {}) {
  const ledger = new Ledger(redis, new Queues(redis, pino()), pino(), secrets);
  const routes = dashboardRoutes(readConfig(settings), { board: new Board(redis), ledger, secrets, log: pino() });
  return (path: string, headers = {}, method = "GET") =>
    routes.request(path, { method, headers: { host: "localhost:3100", ...headers } });
}

test("with no password, only loopback's names are answered, and only reads", async ({ connect }) => {
  const ask = dashboard(connect());
  for (const host of ["localhost", "LOCALHOST:1", "127.0.0.1:3100", "[::1]:3100"]) {
    expect((await ask("/", { host })).status, host).toBe(200);
  }
  for (const host of ["factory.example", "localhost.example", "127.0.0.1.example:3100", ""]) {
    expect((await ask("/style.css", { host })).status, host).toBe(403);
  }
  expect((await ask("/", { "x-forwarded-for": "192.0.2.1" })).status).toBe(403);
  expect((await ask("/", {}, "POST")).status).toBe(405);
  for (const path of ["/targets/1-2", "/targets/x", "/layout.html"]) expect((await ask(path)).status, path).toBe(404);
  expect((await ask("/")).headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
});

test("with a password, every request needs it, under any name", async ({ connect }) => {
  const ask = dashboard(connect(), { FACTORY_DASHBOARD_PASSWORD: password });
  expect((await ask("/", { ...basic(password), host: "factory.example" })).status).toBe(200);
  for (const headers of [{}, basic(""), basic(`${password}!`), { accept: "text/event-stream" }]) {
    for (const path of ["/", "/workers", "/targets/1-2", "/live.js", "/nothing"]) {
      expect((await ask(path, headers)).status, path).toBe(401);
    }
  }
});

test("after ten wrong passwords an address must wait, whatever it sends, and no other has to", async () => {
  const routes = dashboardRoutes(readConfig({ FACTORY_DASHBOARD_PASSWORD: password }), { secrets });
  const ask = (headers, remoteAddress = "127.0.0.2") =>
    routes.request("/style.css", { headers }, { incoming: { socket: { remoteAddress } } });
  const statuses = async (count: number, headers) =>
    (await Promise.all(Array.from({ length: count }, () => ask(headers)))).map(({ status }) => status).sort();

  expect(await statuses(20, {})).toEqual(Array(20).fill(401));
  expect(await statuses(20, basic(password))).toEqual(Array(20).fill(200));
  expect(await statuses(12, basic("a guess"))).toEqual([...Array(10).fill(401), 429, 429]);

  const refusal = await ask({ ...basic(password), "x-forwarded-for": "127.0.0.3" });
  expect(await refusal.text()).toBe(`Too many wrong passwords. Try again in ${refusal.headers.get("retry-after")} s.`);
  expect((await ask(basic(password), "127.0.0.3")).status).toBe(200);
});

test.for([
  [{ FACTORY_DASHBOARD_HOST: "0.0.0.0" }, /no password/],
  [{ FACTORY_DASHBOARD_HOST: "::" }, /no password/],
  [{ FACTORY_DASHBOARD_URL: "https://factory.example" }, /no password/],
  [{ FACTORY_DASHBOARD_URL: "factory.example" }, /must be an http/],
  [{ FACTORY_DASHBOARD_URL: "https://me:word@factory.example" }, /no user name/],
  [{ FACTORY_DASHBOARD_PASSWORD: "short" }, /at least 12/],
])("it does not start with %o", ([settings, reason]) => {
  expect(() => dashboard(undefined, settings)).toThrow(reason);
});

test("it takes neither the webhooks' port nor another in place of the one that was asked for", async () => {
  const taken = await listen(new Hono(), "127.0.0.1", 0);
  onTestFinished(taken.close);
  const serve = (PORT: string) => serveDashboard(readConfig({ PORT, FACTORY_DASHBOARD_PORT: `${taken.port}` }), {});

  await expect(serve(`${taken.port}`)).rejects.toThrow(/takes the webhooks/);
  await expect(serve("0")).rejects.toThrow(/EADDRINUSE.*FACTORY_DASHBOARD_PORT/s);
});

test("the board pages and filters 10,000 targets", async ({ connect }) => {
  const redis = connect();
  const summary = summaryOf(running().target, 0);
  const rows = Array.from({ length: 10_000 }, (_, n) => {
    const row = { ...summary, id: `42-${n}`, number: n, updatedAt: n, stage: n % 1000 ? "merged" : "held" };
    return [row.id, JSON.stringify(row)];
  });
  await redis.hset(boardKey, Object.fromEntries(rows));
  const ask = dashboard(redis);
  const read = async (path: string) => (await ask(path)).text();
  const listed = async (path: string) => (await read(path)).match(/(?<=href="targets\/42-)\d+/g) ?? [];

  expect(await listed("/?page=nonsense")).toEqual(Array.from({ length: 50 }, (_, n) => `${9999 - n}`));
  expect((await listed("/?page=999")).at(-1)).toBe("0");
  expect(await listed("/?stage=held")).toHaveLength(10);
  expect(await listed("/?q=+ACME/app%239876+Greeting")).toEqual(["9876"]);
  expect(await read('/?q="><b>')).toContain('value="&#34;&gt;&lt;b&gt;"');
});

test("a diamond is drawn in three columns, and a cycle is drawn too", () => {
  const { target } = family(
    sub(10, free),
    sub(11, after(10)),
    sub(12, { ...after(10), ...human }),
    sub(13, after(11, 12)),
  );
  const { nodes, arrows } = draw(taskRows(target));
  const columns = [...new Set(nodes.map(({ x }) => x))];
  expect(nodes.map(({ name, state, x }) => `${name} ${state} ${columns.indexOf(x)}`)).toEqual([
    "#10 queued 0",
    "#11 waiting 1",
    "#12 waiting 1",
    "#13 waiting 2",
  ]);
  expect(arrows).toHaveLength(4);
  expect(draw(taskRows(family(sub(10, after(11)), sub(11, after(10))).target)).arrows).toHaveLength(2);

  const large = family(...Array.from({ length: 51 }, (_, n) => sub(10 + n, free))).target;
  expect(isDrawable(large, taskRows(large))).toBe(false);
});

test("a diff hides secrets and binary files, and is bounded", () => {
  const key = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" });
  const added = (path: string, text: string) =>
    `diff --git a/${path} b/${path}\n@@ -0,0 +1 @@\n${text.replaceAll(/^(?=.)/gm, "+")}`;
  const binary = "diff --git a/a.png b/a.png\nGIT binary patch\nliteral 4\nLcmZQzU|;|M00aO5\n\n";
  const patch = added("key.pem", `${key}`) + binary + added("long.txt", "line\n".repeat(100_000));

  const { files, partial } = readDiff(Buffer.from(patch), secrets);

  expect(files.map(({ path, binary }) => [path, binary])).toEqual([
    ["key.pem", false],
    ["a.png", true],
    ["long.txt", false],
  ]);
  expect(JSON.stringify(files)).not.toContain(`${key}`.split("\n")[2]);
  expect(JSON.stringify(files).length).toBeLessThan(20_000);
  expect(partial).toBe(true);
  const oddNames = `${added("x b/y", "")}diff --git "a/caf\\303\\251" "b/caf\\303\\251"\n`;
  expect(readDiff(Buffer.from(oddNames), secrets).files.map(({ path }) => path)).toEqual(["x b/y", "café"]);
});

test("a diff shows no part of a key that replaces another, is quoted by git, or is cut in two", () => {
  const pem = () =>
    `${generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" })}`.trim();
  const [[begin, ...old], [, ...key]] = [pem().split("\n"), pem().split("\n")];
  const signed = (sign: string, lines: string[]) => lines.map((line) => `${sign}${line}\n`).join("");
  const start = "diff --git a/key b/key\n@@ -1,15 +1,15 @@";

  for (const patch of [
    `${start}\n ${begin}\n${signed("-", old)}\\ No newline at end of file\n${signed("+", key)}`,
    `${start} ${key[2]}\n+more\n`,
    `${start}\n${signed("+", ["x ".repeat(149_800), `${begin}`, ...key])}`,
  ]) {
    const { files } = readDiff(Buffer.from(patch), secrets);
    expect(files[0]?.runs).not.toEqual([]);
    for (const line of [old[2], key[2]]) expect(JSON.stringify(files)).not.toContain(line);
  }
});

test("output hides a secret that has a colour within it", async ({ connect }) => {
  const story = running();
  const { attempt } = story;
  story.put({ type: "attempt.admit", attempt });
  const live = new Live(connect());
  await live.add(attempt, "It is \u001b[31mtwelve\u001b[m-or-more.");
  const rows = new AttemptRows({ live, secrets: await Secrets.open([password]) });
  expect(await rows.of(story.target, attempt)).toMatchObject([{ traces: { output: "It is REDACTED.\n" } }]);
});

test("the attempt of a withdrawn follow-up is still listed", async () => {
  const { target } = running().ends({ kind: "aborted" }, 0);
  const rows = new AttemptRows({ artifacts: { load: async () => undefined }, secrets });
  const ended = Object.entries(target.attempts).filter(([, { ending }]) => ending);
  const withdrawn = { ...target, tasks: {}, attempts: Object.fromEntries(ended) };
  expect(await rows.of(withdrawn, undefined)).toMatchObject([{ title: "Withdrawn" }]);
});
