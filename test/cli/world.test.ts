import { expect, vi } from "vitest";
import { logs } from "../../cli/target/logs.ts";
import { steer } from "../../cli/target/orders.ts";
import { replay, show } from "../../cli/target/receipts.ts";
import { status } from "../../cli/target/status.ts";
import { usage } from "../../cli/target/usage.ts";
import { answer, approve, run, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";
import { deskOn } from "./desk.ts";

test("an admin follows a run across attempts, steers it, and reads what it did and cost", async ({ world }) => {
  const { maintainer, model, github } = world;
  const completion = { changed: [], proof: [], remaining: ["The rest"] };
  model.script(
    run("echo first-pass"),
    run("sleep 611"),
    write("a.txt", "a\n"),
    answer({ outcome: "partial", completion }),
  );
  model.script(run("echo second-pass"), approve("Added a"));
  const issue = await maintainer.delegates({ title: "Add a" });
  const name = `${github.repo}#${issue.number}`;
  const admin = deskOn(world.redis, { GITHUB_API_URL: world.env.GITHUB_API_URL, FACTORY_DATA: world.data });
  await world.runs("sleep 611");

  const following = admin.start((desk) => logs(desk, name, { follow: true }));
  await vi.waitUntil(() => following.printed.out.includes("first-pass"), 10_000);
  expect((await admin.run((desk) => status(desk, undefined, {}))).out).toMatch(/working +0\/1 +1 .*Add a$/m);
  await admin.run((desk) => steer(desk, name, "indent with tabs", {}));

  const followed = await following.ended;
  expect(followed).toMatchObject({ code: 0, out: expect.stringMatching(/==>.*first-pass.*==>.*second-pass/s) });
  expect(model.request(3).text).toContain("indent with tabs");
  expect(github.pullRequests()).toMatchObject([{ draft: false }]);
  await world.redis.del(await world.redis.keys("factory:live:*"));
  expect(await admin.run((desk) => logs(desk, name, {}))).toEqual(followed);

  await maintainer.merges(github.pullRequests()[0]);
  await world.settle();
  await world.stop();
  const json = { json: true };
  const detail = await admin.json((desk) => status(desk, name, json));
  expect(detail).toMatchObject({ stage: "merged", attempts: [{ state: "partial" }, { state: "approved" }] });
  const { rows } = await admin.json((desk) => usage(desk, github.repo, { by: "pull-request", json: true }));
  expect(rows).toMatchObject([{ pullRequest: `${github.repo}#${detail.pullRequest}`, ...detail.usage, cost: null }]);

  const { input, cached, output } = detail.usage;
  const priced = deskOn(world.redis, { FACTORY_PRICES: `${model.request(3).body.model}=2/1/9` });
  const { total } = await priced.json((desk) => usage(desk, undefined, json));
  expect(total.cost).toBeGreaterThan(0);
  expect(total.cost * 1e6).toBeCloseTo(2 * (input - cached) + cached + 9 * output);

  const receipts = await admin.json((desk) => show(desk, name, json));
  const { seq: to } = receipts.find(({ type }) => type === "attempt.started");
  expect((await admin.run((desk) => replay(desk, name, { to }))).out).toMatch(/^Stage +working$/m);
});
