import { createHmac } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, run } from "../../playground/model/steps.ts";
import { limits } from "../../src/core/limits.ts";
import { test } from "../support/world.ts";

test("the largest webhook and issue are taken, and too large a result or change loses no work", async ({ world }) => {
  const { maintainer, outsider, model, github } = world;
  const url = await world.restart({ FACTORY_KEEP_SECONDS: "0" });

  function ping(bytes: number) {
    const body = "{}".padEnd(bytes);
    const signature = `sha256=${createHmac("sha256", github.app.webhookSecret).update(body).digest("hex")}`;
    const headers = { "x-github-delivery": "1", "x-github-event": "ping", "x-hub-signature-256": signature };
    return fetch(url, { method: "POST", headers, body });
  }
  expect((await ping(25 * 2 ** 20)).status).toBe(202);
  expect((await ping(25 * 2 ** 20 + 1)).status).toBe(413);

  model.script(run("truncate -s 201M big"), approve("w".repeat(limits.resultCharacters)), approve("Added big"));
  github.faults.webhooks("lose");
  const body = "The end.".padStart(65_536, "A long issue. ");
  // An outsider's label starts nothing, so only the command can.
  const issue = await outsider.delegates({ title: "Large", body, assignees: ["maintainer"] });
  await maintainer.comments(issue, "The first comment.");
  for (let count = 0; count < 100; count++) await outsider.comments(issue, "Me too");
  await maintainer.comments(issue, "/factory run\n".padEnd(65_536, "]"));
  await world.sweep();

  expect(model.request(1).text).toContain(body);
  expect(model.request(1).text).toContain("The first comment.");
  expect(model.request(3).text).toContain(`It is longer than ${limits.resultCharacters} characters`);
  expect(github.problems(issue)).toEqual([expect.stringMatching(/stays in its computer.*200 MiB.*\.gitignore/s)]);

  await world.restart({ FACTORY_KEEP_SECONDS: "0" });
  await world.settle();
  const [computer = ""] = await readdir(join(world.data, "computers"));
  expect(await readdir(join(world.data, "computers", computer, "workspace"))).toContain("big");
});
