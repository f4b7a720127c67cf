import { mkdir, readdir, readFile, symlink, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, test as plainTest } from "vitest";
import { openArtifacts } from "../../src/artifacts/artifacts.ts";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { jobKey } from "../../src/core/job.ts";
import { reasonOf, spentComputers } from "../../src/core/kept.ts";
import { isDispensable } from "../../src/core/retention.ts";
import { RepositoryCache } from "../../src/git/repository-cache.ts";
import { Capacity } from "../../src/ledger/capacity.ts";
import { Fleet } from "../../src/ledger/fleet.ts";
import { Grants } from "../../src/ledger/grants.ts";
import { LeaseLost, underLease } from "../../src/ledger/lease.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Queues } from "../../src/ledger/queues.ts";
import { Checkpoints } from "../../src/steps/checkpoints.ts";
import { Dialogue } from "../../src/steps/dialogue.ts";
import { fencedComputers } from "../../src/steps/fenced-computers.ts";
import { handedOver, takeOver } from "../../src/steps/hand-over.ts";
import { lookUpWorkspace } from "../../src/steps/look-up-workspace.ts";
import { giveUpSlot } from "../../src/steps/slot.ts";
import { sweepComputers } from "../../src/steps/sweep-computers.ts";
import { makeOrigin } from "../git/origin.ts";
import { test } from "../ledger/redis.ts";
import { allLines, outputOf } from "./fixtures.ts";

const ours = { name: "a", repositoryId: "1", commit: "base" };
const ended = { ending: {}, base: "base" };
const stored = { ...ended, change: {} };
const failure = { problem: { code: "candidate_too_large" } };

plainTest.for([
  ["live", { attempt: {} }],
  ["live", { doubt: "foreign", running: true }],
  ["live", { repositoryId: undefined, running: true }],
  ["command", { repositoryId: undefined }],
  ["foreign", { doubt: "foreign", attempt: stored }],
  ["unmarked", { doubt: "unmarked", checking: false }],
  ["unexamined", { attempt: ended }],
  ["uncollected", { attempt: { ...ended, keptUntil: 1 }, rescue: failure }],
  ["inspection", { attempt: { ...stored, keptUntil: 101 } }],
  ["spent", { attempt: ended, rescue: { empty: false } }],
  ["spent", { attempt: ended, probe: true }],
  ["spent", { attempt: { ending: {} } }],
  ["spent", { attempt: stored }],
])("a workspace is %s, given %j", ([reason, facts]) => {
  expect(reasonOf({ ...ours, ...facts }, 100)).toBe(reason);
});

plainTest("at the bound, only stored work makes room", () => {
  const stranded = (count: number) => Array.from({ length: count }, () => ({ ...ours, rescue: failure }));
  const others = [
    { ...ours, name: "rescued", rescue: { empty: false } },
    { ...ours, name: "inspected", attempt: { ...stored, keptUntil: 101 } },
  ];
  const spent = (count: number) => spentComputers([...others, ...stranded(count)], 100);
  expect([8, 9, 12].map(spent)).toEqual([[], ["rescued"], ["inspected", "rescued"]]);
});

plainTest.for([
  ["stopped", "7-1-old-1-codex", false],
  ["stopped", "7-1-old-supervisor-1-1", true],
  ["merged", "7-1-old-1-codex", true],
])("once a target has %s, retention may delete %s, which no receipt knows: %s", ([status, folder, deleted]) => {
  expect(isDispensable({ run: { status }, attempts: {} }, folder)).toBe(deleted);
});

async function worker() {
  const origin = await makeOrigin();
  const folder = join(origin.folder, "data/computers");
  function computersOf(worker: string) {
    const computers = localComputers({
      folder,
      owner: { deployment: "1", worker },
      gatewayPort: undefined,
      programs: [],
    });
    onTestFinished(() => computers.close());
    return computers;
  }
  const spec = (name: string) => ({
    name,
    checkout: origin.repository.checkout(origin.base, "work"),
    allowedHosts: [],
  });
  return { origin, folder, computersOf, spec, computers: computersOf("us") };
}

test("with no receipts, a sweep stores what it can, and removes only what is ours and empty", async ({ connect }) => {
  const { origin, folder, computers, computersOf, spec } = await worker();
  const [clean, drafted, huge, theirs, unmarked, link] = [1, 2, 3, 4, 5, 6].map((n) => `7-${n}-a-1-codex`);
  await computers.create(spec(clean));
  await outputOf(await computers.create(spec(drafted)), "echo draft > draft");
  await outputOf(await computers.create(spec(huge)), "truncate -s 300M huge");
  await (await computersOf("them").create(spec(theirs))).halt();
  await mkdir(join(folder, unmarked, "notes"), { recursive: true });
  await symlink(join(folder, drafted), join(folder, link));
  await utimes(join(origin.cacheFolder, "7.git"), 1, 1);

  const [redis, log] = [connect(), pino({ level: "silent" })];
  const artifacts = openArtifacts(join(origin.folder, "artifacts"));
  const cache = new RepositoryCache(origin.cacheFolder, { most: 0 });
  const ledger = new Ledger(redis, new Queues(redis, log), log);
  const parts = { computers, artifacts, cache, log, ledger, fleet: new Fleet(redis), worker: "us", config: {} };
  await sweepComputers(parts);

  const found = await Promise.all((await computers.survey()).map((one) => lookUpWorkspace(parts, one)));
  expect(Object.fromEntries(found.map((one) => [one.name, reasonOf(one, Date.now())]))).toEqual({
    [drafted]: "rescued",
    [huge]: "uncollected",
    [theirs]: "foreign",
    [unmarked]: "unmarked",
    [link]: "link",
  });
  expect(new TextDecoder().decode(await artifacts.load(drafted, "rescued.patch"))).toContain("b/draft");
  expect(await readdir(join(folder, huge))).toContain("stranded");
  expect(await cache.ids()).toEqual([7]);

  expect(await computers.open(link)).toBeUndefined();
  await found.find(({ name }) => name === link)?.remove();
  expect(await outputOf(await computers.open(drafted), "cat draft")).toBe("draft");

  for (const one of found) await one.remove();
  await sweepComputers(parts);
  expect([await readdir(folder), await cache.ids()]).toEqual([[], []]);
});

plainTest("a new computer moves a stranger aside, and waits for room among the stranded", async () => {
  const { folder, computers, spec } = await worker();
  await mkdir(join(folder, "check-7-1"), { recursive: true });
  await writeFile(join(folder, "check-7-1/notes"), "mine");
  for (let issue = 1; issue <= 10; issue++) {
    await mkdir(join(folder, `7-${issue}-a-1-codex`));
    await writeFile(join(folder, `7-${issue}-a-1-codex/stranded`), "");
  }

  await expect(computers.create(spec("7-11-a-1-codex"))).rejects.toMatchObject({ problem: { code: "too_many_kept" } });
  await computers.create(spec("check-7-1"));
  const aside = (await readdir(folder)).find((name) => name.startsWith("check-7-1.")) ?? "";
  expect(await readFile(join(folder, aside, "notes"), "utf8")).toBe("mine");
});

test("a data folder with a new id goes on in the computer that its old id left", async ({ connect }) => {
  const { origin, computers, computersOf, spec } = await worker();
  const [id, fleet, log] = ["7-1-a-1-codex", new Fleet(connect()), pino({ level: "silent" })];
  const left = await computersOf("old").create(spec(id));
  await outputOf(left, "echo draft > draft");
  await left.halt();
  await fleet.hold(id, { worker: "old", handedOver: false });

  await takeOver({ computers, config: {}, fleet, log, worker: "us" }, { id, base: origin.base, route: "codex" });

  expect(await fleet.holderOf(id)).toEqual({ worker: "us", handedOver: false });
  expect(await outputOf(await computers.open(id), "cat draft")).toBe("draft");
});

test("promise 7: a checkpoint stores the work so far, and a superseded computer's later work is stored too", async ({
  connect,
}) => {
  const { origin, folder, computers, spec } = await worker();
  const [id, fleet, log] = ["7-1-a-1-codex", new Fleet(connect()), pino({ level: "silent" })];
  const artifacts = openArtifacts(join(folder, "../artifacts"));
  const text = async (name: string) => new TextDecoder().decode(await artifacts.load(id, name));
  const services = { artifacts, computers, config: {}, fleet, log, worker: "us" };
  const computer = await computers.create(spec(id));
  const dialogue = new Dialogue(services, "7-1", id, await fleet.bookmarkOf(id));
  const checkpoints = new Checkpoints(services, dialogue, origin.base);

  await outputOf(computer, "echo draft > draft");
  await dialogue.note({ type: "output", text: "Wrote a draft" });
  await checkpoints.take();
  await checkpoints.stop();
  expect(String((await handedOver(artifacts, id))?.patch)).toContain("b/draft");
  expect(await text("agent.log")).toBe("Wrote a draft\n");
  expect(await outputOf(computer, "ls /tmp; echo later > later")).toBe("");

  await fleet.hold(id, { worker: "other", handedOver: true });
  await takeOver(services, { id, base: origin.base, route: "codex" });
  expect(await text("superseded-us.patch")).toContain("b/later");
  expect(await computers.list()).toEqual([]);
});

test("a worker that has lost its job can touch nothing of its successor's", async ({ connect }) => {
  const { computers, spec } = await worker();
  const [id, redis] = ["7-1-a-1-codex", connect()];
  const [fleet, grants, capacity] = [new Fleet(redis), new Grants(redis), new Capacity(redis)];
  const job = { kind: "attempt", target: "7-1", attempt: id, route: "codex" };
  const grant = { target: "7-1", attempt: id, model: "", tokenBudget: 1 };
  const as = (token: string, act: () => Promise<unknown>) => underLease({ redis, key: "lock", token }, act);
  const fenced = fencedComputers(computers);
  await redis.set("lock", "successor");
  const computer = await as("successor", () => fenced.create(spec(id)));
  const agent = await as("successor", () => computer.start("agent", "head -n 1"));
  const token = await as("successor", () => grants.issue(grant, 60_000));
  await as("successor", () => fleet.hold(id, { worker: "successor", handedOver: false }));
  await capacity.claim({ id: jobKey(job), rank: 0, limits: [], holder: job }, 60_000);

  for (const act of [
    () => computer.halt(),
    () => computer.release(),
    () => fenced.create(spec(id)),
    () => computer.attach("agent").send("stale"),
    () => grants.revoke(id),
    () => grants.issue(grant, 60_000),
    () => fleet.hold(id, { worker: "sleeper", handedOver: true }),
    () => fleet.dropBookmark(id),
    () => giveUpSlot({ capacity }, job),
  ]) {
    await expect(as("sleeper", act), String(act)).rejects.toBeInstanceOf(LeaseLost);
  }

  await as("successor", () => agent.send("fresh"));
  expect(await allLines(agent)).toMatchObject([{ text: "fresh" }]);
  expect(await grants.find(token)).toEqual(grant);
  expect(await fleet.holderOf(id)).toMatchObject({ worker: "successor" });
  expect(await capacity.renew(jobKey(job), 60_000)).toBe(true);
});
