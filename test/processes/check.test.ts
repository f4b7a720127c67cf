import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { surroundings } from "./command.ts";

test("factory check tries the base with no model, and its exit code says how that went", async () => {
  const { command, github, model, folder } = await surroundings();
  async function check(settings: string) {
    await github.commit({ ".github/factory.yml": settings });
    return command(["check", github.repo]).child;
  }

  expect(await check("setup: [touch made]\nchecks: [cat made]")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/passed +setup +touch made.*passed +check +cat made/s),
  });
  expect(await check("checks: [cat missing]")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/failed +check.*No such file/s),
  });
  expect(await check("checks: []")).toMatchObject({ exitCode: 2, stdout: expect.stringContaining("no checks") });

  expect(model.requests).toEqual([]);
  expect(readdirSync(`${folder}/data/computers`)).toEqual([]);
});
