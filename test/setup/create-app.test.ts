import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startGitHub } from "../../playground/github/stand-in.ts";
import { createApp } from "../../src/server/setup/create-app.ts";
import { readManifest } from "../../src/server/setup/manifest.ts";

const folder = await mkdtemp(join(tmpdir(), "factory-setup-"));
const { default_permissions: permissions, default_events: events } = readManifest();
const github = await startGitHub({ folder, permissions, events });
afterAll(async () => {
  await github.close();
  await rm(folder, { recursive: true });
});

const publicUrl = "https://factory.invalid/api/github/webhooks";

async function openSetup(options = {}) {
  const saved: unknown[] = [];
  const disk = { full: false };
  const setup = await createApp({
    port: 0,
    webUrl: github.api,
    apiUrl: github.api,
    webhookUrl: publicUrl,
    log: pino({ enabled: false }),
    async save(credentials) {
      if (disk.full) throw new Error("The disk is full");
      saved.push(credentials);
    },
    ...options,
  });
  onTestFinished(setup.close);
  return { ...setup, saved, disk };
}

/** Sends a page's form as a browser would, with what the admin typed over it. */
async function submit(page: Response, typed: Record<string, string> = {}) {
  const html = await page.text();
  const action = html.match(/<form method="post" action="([^"]*)"/)?.[1] ?? "";
  const inputs = html.matchAll(/type="(?:hidden|text|url)" name="(\w+)" value="([^"]*)"/g);
  const filled = Object.fromEntries(Array.from(inputs, ([, name, value]) => [name, value?.replaceAll("&#34;", '"')]));
  const body = new URLSearchParams({ ...filled, ...typed });
  return fetch(new URL(action, page.url), { method: "POST", body, redirect: "manual" });
}

/** Goes through both pages and GitHub's, and gives the address that GitHub sends the browser back to. */
async function register(url: string, typed = {}) {
  const answer = await submit(await submit(await fetch(url), typed));
  const back = new URL(answer.headers.get("location") ?? "");
  return { back, submitted: github.store.manifests.get(back.searchParams.get("code") ?? "") };
}

test.for([
  [{ owner: "user" }, "maintainer"],
  [{ owner: "organisation", organisation: " acme " }, "acme"],
] as const)("creates a private App for %j, saves it, and sends the admin to install it", async ([typed, login]) => {
  const { url, saved, created, close } = await openSetup();
  const closed = created.then(close);

  const { back, submitted } = await register(url, typed);
  expect(submitted).toMatchObject({
    owner: { login },
    manifest: { public: false, hook_attributes: { url: publicUrl } },
  });
  const answer = await fetch(back, { redirect: "manual" });

  expect(answer.headers.get("location")).toBe(`${github.api}/apps/factory/installations/new`);
  expect(saved).toEqual([github.app]);
  await closed;
});

test("the App asks for no more than it needs", () => {
  expect(permissions).toEqual({
    actions: "read",
    checks: "write",
    contents: "write",
    issues: "write",
    metadata: "read",
    pull_requests: "write",
    statuses: "read",
  });
  expect(events).toEqual([
    "issue_comment",
    "issue_dependencies",
    "issues",
    "pull_request",
    "pull_request_review",
    "push",
    "repository",
    "status",
    "sub_issues",
  ]);
});

test.for([
  ["https://factory.invalid", publicUrl],
  ["https://proxy.invalid/channel", "https://proxy.invalid/channel"],
])("the typed address %s becomes %s", async ([webhookUrl, expected]) => {
  const { url } = await openSetup({ webhookUrl: undefined });
  const { submitted } = await register(url, { webhookUrl });
  expect(submitted?.manifest).toMatchObject({ hook_attributes: { url: expected } });
});

test.for([
  [{ webhookUrl: "http://localhost:3000" }, "GitHub cannot reach localhost"],
  [{ webhookUrl: "<b>factory" }, "starting with https://"],
  [{ owner: "organisation", organisation: '"><b>' }, "as it appears in its address"],
] as const)("%j is explained, and stays text", async ([typed, words]) => {
  const { url } = await openSetup();
  const page = await submit(await fetch(url), typed);
  const html = await page.text();
  expect(page.status).toBe(422);
  expect(html).toContain(words);
  expect(html).not.toContain("<b>");
});

test("a return with the wrong state or code saves nothing, and the right one still works", async () => {
  const { url, saved } = await openSetup();
  const { back } = await register(url);
  for (const [name, words] of [
    ["state", "out of date"],
    ["code", "GitHub answered 404"],
  ] as const) {
    const wrong = new URL(back);
    wrong.searchParams.set(name, "wrong");
    expect(await (await fetch(wrong, { redirect: "manual" })).text()).toContain(words);
  }
  expect(saved).toEqual([]);
  expect((await fetch(back, { redirect: "manual" })).status).toBe(303);
});

test("a key that could not be saved is kept for a reload", async () => {
  const { url, saved, disk } = await openSetup();
  const { back } = await register(url);
  disk.full = true;
  expect(await (await fetch(back, { redirect: "manual" })).text()).toContain("The disk is full");
  disk.full = false;
  await fetch(back, { redirect: "manual" });
  expect(saved).toEqual([github.app]);
});

test("another host name is refused", async () => {
  const { url } = await openSetup();
  const [response] = await once(get(url, { headers: { host: "localhost.invalid" } }), "response");
  expect(response.resume().statusCode).toBe(403);
});

test("a port in use is a fault", async () => {
  const port = Number(new URL((await openSetup()).url).port);
  await expect(openSetup({ port })).rejects.toMatchObject({ problem: { code: "port_unavailable" } });
});
