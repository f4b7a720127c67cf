import { expect, onTestFinished, test } from "vitest";
import { openComputers } from "../../cli/open-computers.ts";
import { Teardown } from "../../cli/teardown.ts";
import { readConfig } from "../../src/config/config.ts";
import { type StandInOptions, startOpenSandbox } from "../support/open-sandbox/stand-in.ts";
import { allLines, outputOf, testWith } from "./fixtures.ts";
import { keepFirst } from "./warm-contract.ts";

// What only the stand-in can show: what the server is asked for, and a server that misbehaves.

const testWithHost = testWith(() => expect.unreachable());

async function rent(options: Partial<StandInOptions> = {}, settings: Record<string, string> = {}, gatewayPort = 1) {
  const server = await startOpenSandbox({ images: { "factory-codex": {} }, ...options });
  onTestFinished(() => server.close());
  const config = readConfig({
    OPEN_SANDBOX_URL: server.url,
    OPEN_SANDBOX_API_KEY: server.apiKey,
    FACTORY_GATEWAY_URL: `http://gateway.test:${gatewayPort}`,
    ...settings,
  });
  return { server, computers: await openComputers(config, undefined, new Teardown(), "42") };
}

testWithHost("a sandbox has limits, its whole life, our labels and a token of its own", async ({ checkout }) => {
  const settings = { FACTORY_COMPUTER_MEMORY_MB: "1536", FACTORY_ATTEMPT_SECONDS: "60", FACTORY_KEEP_SECONDS: "40" };
  const { server, computers } = await rent({}, settings);
  await computers.create({ name: "a", tags: { issue: "7" }, checkout, allowedHosts: ["*.example.org"] });
  await computers.create({ name: "b", checkout, allowedHosts: [] });

  const [a, b] = [...server.sandboxes.values()].map(({ order }) => order);
  expect(a).toMatchObject({
    resourceLimits: { cpu: "2", memory: "1536Mi" },
    timeout: 1000,
    metadata: { "factory.deployment": "42", "factory.name": "a", "factory.issue": "7" },
    networkPolicy: { defaultAction: "deny", egress: [{ target: "gateway.test" }, { target: "*.example.org" }] },
  });
  expect(a.env.EXECD_ACCESS_TOKEN).toMatch(/^sha256:\w{64}$/);
  expect(a.env.EXECD_ACCESS_TOKEN).not.toBe(b.env.EXECD_ACCESS_TOKEN);
  expect(JSON.stringify(a)).not.toContain(server.apiKey);
});

testWithHost(
  "promise 2: a snapshot opens no sandbox, is ours alone, and goes with its last computer",
  async ({ checkout }) => {
    const { server, computers } = await rent();
    const from = await keepFirst(computers, checkout);
    const [ours] = server.snapshots.all.values();
    server.snapshots.all.set("theirs", { ...ours, id: "theirs", name: `factory/421/${from}/`, image: undefined });
    server.snapshots.all.set("failed", { ...ours, id: "failed", state: "Failed", image: undefined });

    const computer = await computers.create({ name: "maker", checkout, allowedHosts: [], from });
    const [{ order }] = server.sandboxes.values();
    expect(order).toMatchObject({ snapshotId: ours.id, metadata: { "factory.commit": checkout.commit } });
    expect(order.env.EXECD_ACCESS_TOKEN).not.toBe(ours.order.env.EXECD_ACCESS_TOKEN);

    await computers.warmStarts?.drop([from]);
    await computers.warmStarts?.drop([from]);
    expect([...server.snapshots.all.values()].map(({ name }) => name)).toEqual([
      ours.name,
      `factory/421/${from}/`,
      `factory/42/${from}/withdrawn`,
    ]);
    await computer.release();
    expect([server.sandboxes.size, await computers.warmStarts?.list()]).toEqual([0, []]);
    await computers.warmStarts?.drop([]);
    await computers.warmStarts?.drop([]);
    expect([...server.snapshots.all.keys()]).toEqual(["theirs"]);
  },
);

testWithHost("a dropped snapshot does not bring back an older one that is still in use", async ({ checkout }) => {
  const { computers } = await rent();
  const from = await keepFirst(computers, checkout);
  await computers.create({ name: "user", checkout, allowedHosts: [], from });
  await keepFirst(computers, checkout);
  await computers.warmStarts?.drop([from]);
  expect(await computers.warmStarts?.list()).toEqual([]);
});

testWithHost("a snapshot whose image was pruned means a cold start, and is withdrawn", async ({ checkout }) => {
  const { server, computers } = await rent();
  const from = await keepFirst(computers, checkout);
  await Promise.all([...server.snapshots.all.values()].map(server.snapshots.prune));
  const computer = await computers.create({ name: "a", checkout, allowedHosts: [], from });
  expect(await outputOf(computer, "ls")).toBe("README.md\nbuild.sh\nlink");
  expect(await computers.warmStarts?.list()).toEqual([]);
});

testWithHost("a server without snapshots keeps nothing, and starts each computer cold", async ({ checkout }) => {
  const { computers } = await rent({ hasSnapshots: false });
  const computer = await computers.create({ name: "a", checkout, allowedHosts: [], from: "key" });
  expect(await outputOf(computer, "ls")).toBe("README.md\nbuild.sh\nlink");
  await expect(computers.warmStarts?.keep("a", "key")).rejects.toThrow("no snapshots");
  expect([await computers.list(), await computers.warmStarts?.list()]).toEqual([[], []]);
});

testWithHost("a create that fails by chance is tried again, and leaves one sandbox", async ({ checkout }) => {
  const { server, computers } = await rent();
  server.trouble.failedCreates = 2;
  expect(await outputOf(await computers.create({ name: "a", checkout, allowedHosts: [] }), "echo up")).toBe("up");
  expect(server.sandboxes.size).toBe(1);
});

testWithHost("a reader loses no line while the server is away", async ({ checkout }) => {
  const { server, computers } = await rent();
  const computer = await computers.create({ name: "a", checkout, allowedHosts: [] });
  const process = await computer.start("agent", "echo one; echo two");
  server.trouble.dropped = 3;
  expect((await allLines(process)).map(({ text }) => text)).toEqual(["one", "two"]);
});

testWithHost("a sandbox that has died counts as gone, and is removed", async ({ checkout }) => {
  const { server, computers } = await rent();
  const computer = await computers.create({ name: "a", checkout, allowedHosts: [] });
  const process = await computer.start("agent", "sleep 600");
  const lines = allLines(process);
  await server.crash();

  expect(await lines).toEqual([]);
  expect(await process.errors()).toBe("");
  await computer.halt();
  expect(await computers.list()).toEqual(["a"]);
  expect(await computers.open("a")).toBeUndefined();
  expect(server.sandboxes.size).toBe(0);
});

testWithHost("a life longer than the server allows is a fault, in the server's words", async ({ checkout }) => {
  const { computers } = await rent({}, { FACTORY_ATTEMPT_SECONDS: "86400" });
  await expect(computers.create({ name: "a", checkout, allowedHosts: [] })).rejects.toMatchObject({
    problem: { code: "sandbox_request_refused", detail: expect.stringContaining("exceeds") },
  });
});

testWithHost("verify refuses a server that filters only names, and leaves no sandbox", async ({ host }) => {
  const { server, computers } = await rent({ mode: "dns" }, {}, host.gateway.port);
  server.services.push({ host: "gateway.test", port: host.gateway.port });
  await expect(computers.verify()).rejects.toThrow(/does not enforce.*dns\+nft/s);
  expect(server.sandboxes.size).toBe(0);
});

test("verify names a program that the image lacks", async () => {
  const { computers } = await rent({ images: { "factory-codex": { without: ["git"] } } });
  await expect(computers.verify()).rejects.toMatchObject({
    problem: { code: "sandbox_image_unfit", detail: "It has no git." },
  });
});

test("verify says why the server cannot be reached", async () => {
  const { server, computers } = await rent();
  await server.close();
  await expect(computers.verify()).rejects.toMatchObject({
    problem: { code: "sandbox_server_unreachable", detail: expect.stringContaining("ECONNREFUSED") },
  });
});

test.for(["OPEN_SANDBOX_API_KEY", "FACTORY_GATEWAY_URL"])("%s is required", async (name) => {
  await expect(rent({}, { [name]: "" })).rejects.toThrow(`${name}: must be set`);
});
