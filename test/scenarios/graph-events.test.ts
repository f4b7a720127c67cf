import { expect } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { test, type World } from "../support/world.ts";

const work = [write("a.txt", "a\n"), approve("Added a")];
const human = { labels: ["ready-for-human"] };
const settingsPath = ".github/factory.yml";

async function facts({ redis, github }: World, { number }, type: string) {
  const entries = await redis.xrange(`factory:receipts:${github.repository.id}-${number}`, "-", "+");
  return entries.map(([, [, body]]) => JSON.parse(body)).filter((receipt) => receipt.type === type);
}

/** How many GraphQL requests follow from an act. */
async function queries(world: World, act: () => Promise<unknown>) {
  await world.settle();
  const before = world.github.requests.length;
  await act();
  await world.settle();
  return world.github.requests.slice(before).filter(({ path }) => path === "/graphql").length;
}

/** A run that waits for an open issue, and so needs no agent. */
async function waitingTarget({ maintainer, settle }: World, draft = {}) {
  const blocker = await maintainer.opens({ title: "First" });
  const target = await maintainer.delegates({ title: "Second", body: `Blocked by #${blocker.number}`, ...draft });
  await settle();
  return { blocker, target };
}

test("case 31: a target that is blocked by an open issue waits, says so, and starts when that is closed", async ({
  world,
}) => {
  const { maintainer, model, github } = world;
  model.script(...work);
  const { blocker, target } = await waitingTarget(world);
  expect(model.requests).toEqual([]);
  expect(github.status(target)).toContain(`#${blocker.number}`);

  await maintainer.closes(blocker);
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false }]);
});

test("blockers elsewhere are read and followed, by webhook and by sweep", async ({ world }) => {
  const { maintainer, github } = world;
  const there = maintainer.in((await github.createRepository("parts")).repo);
  const unseen = maintainer.in((await github.createRepository("secret", { installed: false })).repo);
  const [named, linked] = [await there.opens({ title: "Named" }), await there.opens({ title: "Linked" })];
  await unseen.opens({ title: "Hidden" });
  const target = await maintainer.delegates({
    title: "Last",
    body: "Blocked by Acme/Parts#1, acme/secret#1, acme/nothing#1, #99",
  });
  await world.settle();
  await maintainer.blocks(target, linked);
  await world.settle();
  const blockers = async () => (await facts(world, target, "blockers.read")).at(-1).blockers;
  expect(await blockers()).toEqual({
    "acme/parts#1": "open",
    "acme/parts#2": "open",
    "acme/secret#1": "unknown",
    "acme/nothing#1": "unknown",
    "#99": "unknown",
  });

  await there.closes(named);
  await world.settle();
  expect(await blockers()).toMatchObject({ "acme/parts#1": "completed" });

  github.faults.webhooks("lose");
  await there.closes(linked, "not_planned");
  await world.sweep();
  expect(await blockers()).toMatchObject({ "acme/parts#2": "not planned" });
});

test("the sweep follows a blocker in a public repository that sends no webhooks", async ({ world }) => {
  const { maintainer, github } = world;
  const there = maintainer.in((await github.createRepository("upstream", { installed: false, private: false })).repo);
  const far = await there.opens({ title: "Release" });
  const { target } = await waitingTarget(world, { body: "Blocked by #1, acme/upstream#1" });
  await there.closes(far);
  // Nothing in the target's own repository is news to this sweep.
  await world.redis.hset("factory:swept", github.installationId, Date.now() + 60_000);
  await world.sweep();

  expect((await facts(world, target, "blockers.read")).at(-1).blockers["acme/upstream#1"]).toBe("completed");
});

test("a public repository is not told the name of a private one that an issue is linked to", async ({ world }) => {
  const { maintainer, github } = world;
  github.repository.private = false;
  const there = maintainer.in((await github.createRepository("takeover")).repo);
  const target = await maintainer.opens({ title: "Prepare", assignees: ["maintainer"] });
  await maintainer.blocks(target, await there.opens({ title: "Sign" }));
  await maintainer.labels(target);
  await world.settle();

  expect(github.status(target)).toMatch(/private\/\d+#1/);
  expect(github.comments(target).join()).not.toContain("takeover");
});

test("an outsider who edits a blocker out of the text does not release the run", async ({ world }) => {
  const { maintainer, outsider, model } = world;
  await maintainer.opens({ title: "First" });
  const target = await outsider.opens({ title: "Second", body: "Blocked by #1" });
  await maintainer.labels(target);
  await maintainer.assigns(target);
  await world.settle();
  await outsider.edits(target, { body: "Go." });
  await world.settle();

  expect((await facts(world, target, "blockers.read")).at(-1).blockers).toEqual({ "#1": "open" });
  expect(model.requests).toEqual([]);
});

test("a pull request is a blocker until it is merged", async ({ world }) => {
  const { maintainer } = world;
  await maintainer.branches("topic");
  await maintainer.pushes("topic", "Add b", "b.txt", "b\n");
  await maintainer.calls("POST", "/pulls", { title: "Add b", head: "topic", base: "main" });
  const { target } = await waitingTarget(world, { body: "Blocked by #1, #2" });
  await maintainer.calls("PUT", "/pulls/1/merge", {});
  await world.settle();

  expect((await facts(world, target, "blockers.read")).map(({ blockers }) => blockers["#1"])).toEqual([
    "open",
    "completed",
  ]);
});

test("links, comments and commands on a nested sub-issue reach its target", async ({ world }) => {
  const { maintainer, teammate, github } = world;
  const { target } = await waitingTarget(world);
  const middle = await maintainer.opensUnder(target, { title: "Middle" });
  await world.settle();
  const leaf = await teammate.opensUnder(middle, { title: "Leaf", ...human });
  const there = maintainer.in((await github.createRepository("parts")).repo);
  const abroad = await there.opens({ title: "Abroad" });
  await maintainer.attaches(middle, abroad);
  await world.settle();
  const outline = async ({ number }) =>
    (await facts(world, target, "issue.outlined")).findLast(({ issue }) => issue === number).outline;
  expect(await outline(leaf)).toMatchObject({ parent: middle.number, author: "teammate", forHuman: true });
  expect(await outline(middle)).toMatchObject({ elsewhere: ["acme/parts#1"] });

  await there.closes(abroad);
  await world.settle();
  expect(await outline(middle)).toMatchObject({ elsewhere: [] });

  await teammate.comments(leaf, "Mind the gap.");
  await teammate.comments(leaf, "/factory steer use tabs");
  await world.settle();
  expect((await facts(world, target, "comments.read"))[0]).toMatchObject({
    issue: leaf.number,
    written: expect.arrayContaining([expect.objectContaining({ body: "Mind the gap." })]),
  });
  expect(await facts(world, target, "steer.received")).toMatchObject([{ steer: { issue: leaf.number } }]);

  await maintainer.detaches(middle, leaf);
  await world.settle();
  expect(await facts(world, target, "issue.detached")).toMatchObject([{ issue: leaf.number }]);
  expect(await queries(world, () => teammate.comments(leaf, "No longer yours."))).toBe(0);
});

test("a flat parent of 20 costs one query, a wider one two, and past 200 it is refused", async ({ world }) => {
  const { maintainer, github } = world;
  const gate = await maintainer.opens({ title: "Gate" });
  const target = await maintainer.opens({ title: "Epic", assignees: ["maintainer"] });
  await maintainer.blocks(target, gate);
  async function grow(parent, count: number) {
    for (let made = 1; made < count; made++) await maintainer.opensUnder(parent, { title: "Part" });
    return maintainer.opensUnder(parent, { title: "Part" });
  }
  expect(await queries(world, () => grow(target, 20))).toBe(0);
  expect(await queries(world, () => maintainer.labels(target))).toBe(1);
  expect(await facts(world, target, "task.added")).toHaveLength(20);

  github.faults.webhooks("lose");
  const last = await grow(target, 20);
  github.faults.clear();
  expect(await queries(world, () => maintainer.comments(target, "More."))).toBe(2);
  expect(await facts(world, target, "task.added")).toHaveLength(40);

  github.faults.webhooks("lose");
  await grow(await grow(last, 100), 61);
  github.faults.clear();
  await maintainer.comments(target, "Yet more.");
  await world.settle();
  expect(github.status(target)).toContain("too_many_sub_issues");
});

test("the base is the branch that the settings name, and only pushes that matter cost a snapshot", async ({
  world,
}) => {
  const { maintainer, github } = world;
  const base = "release/ü-1.x";
  await maintainer.pushes("main", "Set the base", settingsPath, `base: ${base}\n`);
  const target = await maintainer.opens({ title: "Second", assignees: ["maintainer"] });
  await maintainer.blocks(target, await maintainer.opens({ title: "First" }));
  await maintainer.labels(target);
  await world.settle();
  expect(github.status(target)).toContain("base_missing");

  expect(await queries(world, () => maintainer.branches(base))).toBe(0);
  await maintainer.comments(target, "/factory run");
  const heads = async () => (await facts(world, target, "base.moved")).map((moved) => moved.base);
  expect(await queries(world, () => maintainer.branches("topic"))).toBe(0);
  expect(await queries(world, () => maintainer.pushes(base, "Fix", "a.txt", "a\n"))).toBe(1);
  expect(await heads()).toMatchObject([{ branch: base }, { branch: base }]);

  github.faults.webhooks("lose");
  const head = await maintainer.pushes(base, "Fix again", "a.txt", "b\n");
  await world.sweep();
  expect((await heads()).at(-1)).toEqual({ branch: base, head, isDefault: false });
});

test("a custom label triggers, also past a later mistake in the settings, and other labels cost nothing", async ({
  world,
}) => {
  const { maintainer, teammate, github } = world;
  const settings = "labels: { agent: robot }\nimplementUnassigned: true\n";
  await maintainer.pushes("main", "Rename the label", settingsPath, settings);
  await world.settle();
  const blocker = await maintainer.opens({ title: "First" });
  const target = await teammate.opens({ title: "Second", body: `Blocked by #${blocker.number}`, labels: ["robot"] });
  await world.settle();
  expect(await facts(world, target, "run.started")).toMatchObject([{ operator: { login: "teammate" } }]);
  expect(await queries(world, () => maintainer.delegates({ title: "With the usual label" }))).toBe(0);

  await maintainer.pushes("main", "Slip", settingsPath, `${settings}chekcs: []\n`);
  await world.settle();
  const late = await maintainer.opens({ title: "Third", labels: ["robot"] });
  await world.settle();
  expect(github.comments(late).join()).toContain("chekcs");
  expect(await world.receipts(target)).not.toContain("run.stopped");
});

test("the sweep makes the labels that the settings name", async ({ world }) => {
  await world.maintainer.pushes("main", "Rename a label", settingsPath, "labels: { human: by-hand }\n");
  await world.sweep();
  expect(world.github.repository.labels.map(({ name }) => name)).toContain("by-hand");
});

test("Re-run checks the head again for a writer, and for nobody else", async ({ world }) => {
  const { maintainer, model, github } = world;
  await maintainer.pushes("main", "Add a check", settingsPath, "checks: [test -f a.txt]\n");
  model.script(...work);
  const target = await maintainer.delegates({ title: "Add a" });
  await world.settle();

  github.faults.webhooks("hold", { event: "check_run", times: 1 });
  await maintainer.reruns(github.repository.checkRuns[0]);
  github.repository.roles.set("maintainer", "read");
  await github.deliveries.release();
  await world.settle();
  expect(await world.receipts(target)).not.toContain("check.rerequested");

  await world.teammate.reruns(github.repository.checkRuns[0]);
  await world.settle();
  expect(await facts(world, target, "check.rerequested")).toHaveLength(1);

  for (const id of [github.app.id + 1, github.app.id]) {
    github.deliveries.send("check_suite", {
      action: "rerequested",
      check_suite: { head_sha: github.repository.checkRuns[0].sha, app: { id } },
      repository: { id: github.repository.id, node_id: "R" },
      installation: { id: github.installationId },
      sender: { login: "teammate" },
    });
    await world.settle();
  }
  expect(await facts(world, target, "check.rerequested")).toHaveLength(2);
  expect(model.requests).toHaveLength(2);
});

test("promise 1: a writer's edit does not approve an outsider's that no webhook told of", async ({ world }) => {
  const { maintainer, outsider, github } = world;
  const { target } = await waitingTarget(world);
  const child = await outsider.opens({ title: "Child", body: "- [ ] Mend it", labels: ["ready-for-agent"] });
  await maintainer.attaches(target, child);
  await world.settle();

  github.clock.offsetMs = 2000;
  github.faults.webhooks("lose");
  await outsider.edits(child, { body: "- [ ] Mend it\n\nUNAPPROVED" });
  github.faults.clear();
  await maintainer.edits(child, { body: "- [x] Mend it\n\nUNAPPROVED" });
  await world.settle();

  expect(JSON.stringify(await facts(world, target, "issue.approved"))).not.toContain("UNAPPROVED");
  expect(await facts(world, target, "issue.disputed")).toMatchObject([{ issue: child.number }]);
});
