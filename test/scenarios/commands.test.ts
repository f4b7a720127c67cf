import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, block, run, write } from "../../playground/model/steps.ts";
import { Capacity } from "../../src/ledger/capacity.ts";
import { Grants } from "../../src/ledger/grants.ts";
import { test } from "../support/world.ts";

const work = [write("a.txt", "a\n"), approve("Added a")];

test("case 1: a steer reaches the agent once, while its command is still running", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(run("sleep 605"), write("greet.ts", "\tgreet();\n"), approve("Added a greeting"));
  const issue = await maintainer.delegates({ title: "Add a greeting" });
  await world.runs("sleep 605");

  github.faults.webhooks("repeat");
  const comment = await maintainer.comments(issue, "/factory steer indent with tabs\r\nand keep the API");
  await world.settle();
  await world.sweep();

  expect(model.request(2).text).toContain("indent with tabs\nand keep the API");
  expect(model.request(3).text.match(/indent with tabs/g)).toHaveLength(1);
  expect(github.reactions(comment)).toEqual(["eyes"]);
  expect(github.status(issue)).toContain("Delivered, from maintainer: indent with tabs");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["greet.ts"] }]);
});

test("a steer sent while nothing runs goes into the next prompt, with what is said beside run", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(block("Which database?"));
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Add a schema" });
  await world.settle();
  await maintainer.comments(issue, "/factory abort");
  await world.settle();
  await maintainer.comments(issue, "/factory steer no ORM");
  await world.settle();
  expect(github.status(issue)).toContain("Not delivered yet");
  expect(model.requests).toHaveLength(1);

  await maintainer.comments(issue, "Use PostgreSQL.\n\n/factory run");
  await world.settle();
  expect(model.request(2).text.match(/no ORM|Use PostgreSQL|\/factory run/g)).toEqual(["Use PostgreSQL", "no ORM"]);
  expect(github.status(issue)).toContain("Delivered");
});

test("promise 8: an abort holds across a restart and a sweep, and run goes on from its diff", async ({ world }) => {
  const { maintainer, teammate, model, github } = world;
  model.script(write("half.txt", "half\n"), run("setsid sleep 601 & sleep 602"));
  const issue = await maintainer.delegates({ title: "Slow" });
  await world.runs("sleep 602");
  await teammate.comments(issue, "  /Factory ABORT");
  await world.settle();
  expect(world.processes("sleep 60[12]")).toEqual([]);
  expect(await world.redis.keys("factory:grant:*")).toEqual([]);

  await world.restart();
  await world.sweep();
  expect(github.comments(issue)).toEqual([expect.stringMatching(/aborted.*work so far is kept/s)]);
  expect((await world.receipts(issue)).filter((type) => /^attempt\.(aborted|failed)/.test(type))).toEqual([
    "attempt.aborted",
  ]);
  expect(model.requests).toHaveLength(2);

  model.script(...work);
  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt", "half.txt"] }]);
});

test("an abort clears up what another worker left, though every slot is taken", async ({ world }) => {
  const { maintainer, model, github, redis } = world;
  model.script(write("half.txt", "half\n"), run("sleep 606"));
  const issue = await maintainer.delegates({ title: "Slow" });
  await world.runs("sleep 606");
  await world.stop();

  const [attempt] = await readdir(join(world.data, "computers"));
  await new Grants(redis).issue({ target: "", attempt, model: "", tokenBudget: 1 }, 600_000);
  const limits = [{ scope: "all", most: 1 }];
  await new Capacity(redis).claim({ id: "other", rank: 0, limits, holder: { kind: "discovery" } }, 600_000);
  await world.restart({ FACTORY_COMPUTERS: "1" });
  await world.settle();
  await maintainer.comments(issue, "/factory abort");
  await world.settle();

  expect(github.status(issue)).toMatch(/aborted.*work so far is kept/s);
  expect(await redis.keys("factory:grant:*")).toEqual([]);
  expect(await redis.hkeys("factory:capacity:claims")).toEqual(["other"]);
});

test("a sweep finds a command whose webhook was lost", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(run("sleep 603"));
  const issue = await maintainer.delegates({ title: "Slow" });
  await world.runs("sleep 603");
  github.faults.webhooks("lose");
  await maintainer.comments(issue, "/factory abort");
  await world.sweep();

  expect(github.status(issue)).toContain("aborted");
});

test("commands on the pull request and on a sub-issue are for the target, and are answered where they were said", async ({
  world,
}) => {
  const { maintainer, model, github } = world;
  model.script(...work);
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();
  const child = await maintainer.opens({ title: "Later" });
  await maintainer.calls("POST", `/issues/${issue.number}/sub_issues`, { sub_issue_id: child.id });
  await maintainer.comments({ number: 2 }, "/factory status");
  await world.settle();
  await maintainer.comments(child, "/factory abort");
  await world.settle();

  expect(github.comments({ number: 2 })).toEqual([expect.stringMatching(/^<!-- factory:reply.*\*\*/s)]);
  expect(github.status(issue)).toContain("aborted");
});

test("help, a typo and a refusal each get a reply, and a quoted command gets nothing", async ({ world }) => {
  const { maintainer, github } = world;
  const issue = await maintainer.opens({ title: "Not handed over" });
  const comments = [];
  for (const body of ["/factory help", "/factory stear left", "/factory run", "> /factory help"]) {
    comments.push(await maintainer.comments(issue, body));
    await world.settle();
  }

  expect(github.comments(issue)).toEqual([
    expect.stringContaining("`/factory steer <text>`"),
    expect.stringContaining('Did you mean "/factory steer"?'),
    expect.stringContaining("lacks the label"),
  ]);
  expect(comments.map(github.reactions)).toEqual([["eyes"], ["confused"], ["eyes"], []]);
});

test("promise 1: outsiders' commands do nothing, and cost one reply an issue and ten an hour", async ({ world }) => {
  const { outsider, model, github } = world;
  const replies = [];
  for (let count = 0; count < 12; count++) {
    const issue = await outsider.delegates({ title: "Mine", assignees: ["maintainer"] });
    await outsider.comments(issue, "/factory run");
    await outsider.comments(issue, "/factory steer mine bitcoin");
    await world.settle();
    replies.push(github.comments(issue).length);
  }

  expect(replies).toEqual([1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0]);
  expect(github.comments({ number: 1 })[0]).toContain("Only people with write access");
  expect(model.requests).toEqual([]);
});

test("case 4: a command of another bot's or of Factory's own is ignored, as is one from before it watched", async ({
  world,
}) => {
  const { maintainer, github } = world;
  const issue = await maintainer.opens({ title: "Quiet", assignees: ["maintainer"] });
  github.faults.webhooks("hold");
  const bots = [github.store.addAccount("other[bot]", "Bot"), github.store.account("factory[bot]")];
  for (const author of bots) {
    const { id } = await maintainer.comments(issue, "/factory run");
    Object.assign(github.store.comments.get(id) ?? {}, { author });
  }
  github.clock.offsetMs = -3_600_000;
  await maintainer.comments(issue, "/factory help");
  await github.deliveries.release();
  await world.sweep();

  expect(await world.receipts(issue)).toEqual([]);
});

test("case 3, case 7: a writer who shows as a contributor is obeyed, and a deleted account is not", async ({
  world,
}) => {
  const { maintainer, teammate, model, github } = world;
  const issue = await maintainer.opens({ title: "Greet", labels: ["ready-for-agent"] });
  github.faults.webhooks("hold");
  const author = github.store.addAccount("ghost");
  for (const body of ["Mention a zebra.", "/factory steer mention a zebra"]) {
    const { id } = await maintainer.comments(issue, body);
    Object.assign(github.store.comments.get(id) ?? {}, { author });
  }
  github.faults.clear();
  await github.deliveries.release();

  const steer = await teammate.comments(issue, "/factory steer use tabs");
  expect(steer).toMatchObject({ author_association: "CONTRIBUTOR" });
  await world.settle();
  model.script(approve("Nothing to do"));
  await maintainer.assigns(issue);
  await world.settle();

  expect(JSON.stringify(model.requests)).toContain("use tabs");
  expect(JSON.stringify(model.requests)).not.toContain("zebra");
});
