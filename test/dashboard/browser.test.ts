import { Hono } from "hono";
import { expect } from "vitest";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import { listen } from "../../src/server/listen.ts";
import { test } from "../support/world.ts";
import { openBrowser } from "./browser.ts";

const hostile = `</title></pre></svg>"><img src=x onerror=alert(1)><script>alert(2)</script>{{ 7 }}`;
const password = "a password: with spaces";

function gate() {
  const { promise, resolve: open } = Promise.withResolvers<void>();
  return { step: until(promise), open };
}

test("a run is followed live in Chromium, and hostile text stays text", { timeout: 90_000 }, async ({ world }) => {
  const { maintainer, model, github } = world;
  const spare = await listen(new Hono(), "127.0.0.1", 0);
  await spare.close();
  const webhookUrl = await world.restart({
    FACTORY_DASHBOARD_PORT: `${spare.port}`,
    FACTORY_DASHBOARD_URL: "https://factory.example/board/",
    FACTORY_DASHBOARD_PASSWORD: password,
  });
  expect((await fetch(new URL("/workers", webhookUrl))).status).toBe(404);
  await github.commit({ ".github/factory.yml": "checks: [cat *.html]\n" });
  const [second, last] = [gate(), gate()];
  model.script(
    write("<b>.html", `${hostile}\n`),
    run("seq 200; cat *.html"),
    second.step,
    run("echo $((6 * 7)) more"),
    last.step,
    approve(hostile),
  );

  const { page, mishaps } = await openBrowser(spare.origin, password);
  const sees = (selector: string, text: string) => page.locator(selector, { hasText: text }).first().waitFor();
  const intruders = () => page.locator("main img, main script, main [onerror]").count();
  await page.goto("/");
  await sees("main", "No targets yet");
  await page.getByRole("searchbox").fill("half typed");
  const issue = await maintainer.delegates({ title: hostile });
  await sees("a.title", hostile);
  expect(await page.getByRole("searchbox").inputValue()).toBe("half typed");
  expect(await intruders()).toBe(0);

  await page.locator("a.title").click();
  await sees(".output", `200\n${hostile}`);
  expect(await page.title()).toBe(`#1 ${hostile} · Factory`);
  expect(await page.locator("#graph title").textContent()).toBe(hostile);
  const output = page.locator("#attempts .output");
  const scrolled = () => output.evaluate((pre) => [pre.scrollTop, scrollY]);
  expect((await scrolled())[0]).toBeGreaterThan(1000);

  await output.evaluate((pre) => [pre.scrollTo(0, 120), scrollTo(0, 90)]);
  second.open();
  await sees(".output", "42 more");
  expect(await scrolled()).toEqual([120, 90]);

  last.open();
  await sees(".byline", "ready");
  await sees(".diff", `<b>.html`);
  await sees(".added", `+${hostile}`);
  await sees(".said", hostile);
  await sees("#checks", "passed");
  await sees("#timeline", "Pull request opened");
  // A page that was loaded now would have this panel shut.
  expect(await output.isVisible()).toBe(true);
  expect((await scrolled())[0]).toBe(120);
  expect(await page.locator("#totals").innerText()).toMatch(/Tasks done\s+1 of 1.*Tokens in\s+[1-9]/s);
  expect(await intruders()).toBe(0);

  await world.settle();
  const address = `https://factory.example/board${new URL(page.url()).pathname}`;
  expect(github.status(issue)).toContain(`(<${address}>)`);
  const { check_runs } = await maintainer.calls("GET", `/commits/${github.pullRequests()[0].head.sha}/check-runs`);
  expect(check_runs).toMatchObject([{ details_url: address, output: { summary: expect.stringContaining(address) } }]);

  await page.setViewportSize({ width: 360, height: 700 });
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  expect(await width()).toBe(360);
  await page.getByRole("link", { name: "Workers" }).click();
  await sees("li", "codex");
  expect(await width()).toBe(360);
  expect(mishaps).toEqual([]);
});
