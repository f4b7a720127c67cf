import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

const work = [write("a.txt", "a\n"), approve("Added a")];

test("promise 6: creates whose answers are lost are found again, not repeated", async ({ world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/will be tried again/);
  for (const path of [/\/comments$/, /\/pulls$/, /\/check-runs$/]) {
    github.faults.fail({ status: 502, method: "POST", path, when: "after" });
  }
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();

  expect(github.requests.filter(({ status }) => status === 502)).toHaveLength(3);
  expect(github.comments(issue)).toEqual([expect.stringContaining("ready for review")]);
  expect(github.pullRequests()).toMatchObject([{ draft: false }]);
  expect(github.repository.checkRuns).toHaveLength(1);
});

test("promise 8: a pull request that is closed before Factory knows of it gets no heir", async ({ world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/will be tried again/);
  github.faults.fail({ status: 502, method: "POST", path: /\/pulls$/, when: "after" });
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Add a" });
  await github.deliveries.idle();
  github.faults.webhooks("hold");
  await world.until(() => github.requests.some(({ status }) => status === 502));
  github.clock.offsetMs += 1000;
  await maintainer.closes(github.pullRequests()[0]);
  await world.settle();
  github.faults.clear();
  await world.sweep();

  expect(github.pullRequests()).toMatchObject([{ state: "closed" }]);
  expect(github.status(issue)).toContain("pull request was closed");
});

test("GitHub's rate limit delays the work and spends no retry", async ({ world }) => {
  const { maintainer, model, github } = world;
  const message = "You have exceeded a secondary rate limit.";
  github.faults.fail({ status: 403, method: "POST", path: /\/pulls$/, message, headers: { "retry-after": "1" } });
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();

  expect(github.requests.filter(({ status }) => status === 403)).toHaveLength(1);
  expect(github.pullRequests()).toMatchObject([{ draft: false }]);
  expect(github.problems(issue)).toEqual([]);
});

test("promise 7: a pull request that GitHub refuses is opened later, with no new attempt", async ({ world }) => {
  const { maintainer, model, github } = world;
  github.faults.fail({
    status: 403,
    method: "POST",
    path: /\/pulls$/,
    message: "Resource not accessible by integration",
  });
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining("Resource not accessible")]);

  await maintainer.unlabels(issue);
  await maintainer.labels(issue);
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);
  expect(model.requests).toHaveLength(2);
});

test("promise 7: a store that fails after the agent has finished does not run the model again", async ({ world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/will be tried again/);
  const blocked = model.asked(1).then(async () => {
    const [attempt] = await readdir(join(world.data, "computers"));
    const obstacle = join(world.data, "artifacts", attempt, "candidate.patch");
    await mkdir(obstacle, { recursive: true });
    return obstacle;
  });
  model.script(until(blocked), ...work);
  await maintainer.delegates({ title: "Add a" });
  await world.complained(/EISDIR/);
  await rm(await blocked, { recursive: true });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);
  expect(model.requests).toHaveLength(2);
});

test("a restart in mid-attempt goes on in the same work tree", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(write("first.txt", "1\n"), run("sleep 609"), ...work);
  await maintainer.delegates({ title: "Two files" });
  await world.runs("sleep 609");
  await world.restart();
  await world.settle();

  expect(model.request(3).text).toContain("interrupted by a restart");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt", "first.txt"] }]);
});

test("a status comment that a person deletes is made again", async ({ world }) => {
  const { maintainer, model, github } = world;
  const deleted = world
    .until(() => github.repository.issues[0]?.comments[0])
    .then(() => maintainer.calls("DELETE", `/issues/comments/${github.repository.issues[0].comments[0].id}`));
  model.script(until(deleted), ...work);
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();

  expect(github.comments(issue)).toEqual([expect.stringContaining("ready for review")]);
});
