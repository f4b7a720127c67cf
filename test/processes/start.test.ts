import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approve, block, write } from "../../playground/model/steps.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { noApp, surroundings } from "./command.ts";

test.for([
  ["a missing webhook secret", { WEBHOOK_SECRET: undefined }, "WEBHOOK_SECRET is not set."],
  ["a bad key", { PRIVATE_KEY: "not a key" }, "PRIVATE_KEY: must give the App's private key"],
  ["a bad setting", { FACTORY_ATTEMPTS_AT_ONCE: "many" }, "FACTORY_ATTEMPTS_AT_ONCE: must be a number"],
] as const)("%s stops start-up, with a message and no stack", async ([, settings, message]) => {
  const { start, github } = await surroundings();

  const { exitCode, stderr } = await start(settings).child;

  expect(exitCode).toBe(1);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(github.requests).toEqual([]);
});

test("with no App, it serves the set-up page, stores the new App privately, and takes webhooks", async () => {
  const { start, github, folder, maintainer } = await surroundings();
  await writeFile(join(folder, ".env"), "PORT=0\n");
  const running = start({ APP_ID: undefined, PRIVATE_KEY: undefined, WEBHOOK_SECRET: undefined, PORT: undefined });
  const page = await running.prints(/open (http:\S+)\n/);
  expect(page).not.toContain(":3000/");

  const review = await submit(await fetch(page), { webhookUrl: "https://factory.invalid" });
  const registered = await submit(review);
  const created = await fetch(registered.headers.get("location") ?? "", { redirect: "manual" });
  expect(created.headers.get("location")).toMatch(/\/installations\/new$/);

  github.deliverTo(await running.webhookUrl());
  expect((await stat(join(folder, "data/app.json"))).mode & 0o777).toBe(0o600);
  await maintainer.opens({ title: "A first issue" });
  await github.deliveries.idle();
  expect(github.deliveries.all.find(({ event }) => event === "issues")?.answers).toEqual([202]);
});

test("setup exits once the App is created, and at once if there is one", async () => {
  const { command, folder } = await surroundings();
  const setup = command(["setup"], noApp);
  const page = await setup.prints(/open (http:\S+)\n/);

  const registered = await submit(await submit(await fetch(page), { webhookUrl: "https://factory.invalid" }));
  const created = await fetch(registered.headers.get("location") ?? "", { redirect: "manual" });
  expect(created.headers.get("location")).toMatch(/\/installations\/new$/);

  const done = { exitCode: 0, stdout: expect.stringMatching(/has a GitHub App, with the id \d+/) };
  expect(await setup.child).toMatchObject(done);
  expect((await stat(join(folder, "data/app.json"))).mode & 0o777).toBe(0o600);
  expect(await command(["setup"], noApp).child).toMatchObject({ ...done, stderr: "" });
});

test("with its own Redis, a run is remembered across a restart", async () => {
  const scenery = await surroundings();
  const { start, github, model, maintainer, until } = scenery;
  model.script(write("first.txt", "1\n"), block("Which greeting?"));
  model.script(write("second.txt", "2\n"), approve("Added both."));
  const first = start();
  github.deliverTo(await first.webhookUrl());
  await untilDiscovered(scenery);
  const issue = await maintainer.delegates({ title: "Add a greeting" });
  await until(() => github.problems(issue).length > 0);
  expect(await first.stop()).toMatchObject({ exitCode: 0 });

  github.deliverTo(await start().webhookUrl());
  await maintainer.unlabels(issue);
  await maintainer.labels(issue);
  await until(() => github.status(issue)?.includes("ready for review"));

  // Only the receipts say that there was an earlier attempt to go on from.
  expect(github.pullRequests()).toMatchObject([{ files: ["first.txt", "second.txt"] }]);
});

/** Sends a page's form as a browser would. */
async function submit(page: Response, typed: Record<string, string> = {}) {
  const html = await page.text();
  const action = /<form method="post" action="([^"]*)"/.exec(html)?.[1] ?? "";
  const manifest = /name="manifest" value="([^"]*)"/.exec(html)?.[1]?.replaceAll("&#34;", '"') ?? "";
  const body = new URLSearchParams({ manifest, ...typed });
  return fetch(new URL(action, page.url), { method: "POST", body, redirect: "manual" });
}
