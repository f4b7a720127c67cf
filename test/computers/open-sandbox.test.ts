import { basename } from "node:path";
import { afterAll, describe, expect } from "vitest";
import {
  type OpenSandboxOptions,
  openSandboxComputers,
} from "../../src/computers/open-sandbox/open-sandbox-computers.ts";
import { collect } from "../../src/steps/collect.ts";
import { realServer } from "../support/open-sandbox/real-server.ts";
import { startOpenSandbox } from "../support/open-sandbox/stand-in.ts";
import { computerContract } from "./contract.ts";
import { allLines, type Host, outputOf, testWith } from "./fixtures.ts";
import { warmContract } from "./warm-contract.ts";

// These run against the stand-in, or given OPEN_SANDBOX_URL, against that server.

const standIn = await startOpenSandbox({ images: { plain: {} } });
afterAll(() => standIn.close());

const server = realServer ?? { url: standIn.url, apiKey: standIn.apiKey, image: "plain", gatewayName: "gateway.test" };
const network = realServer && { gatewayHost: realServer.gatewayHost, sitePort: realServer.sitePort ?? false };

function make({ folder, gateway, site }: Host, options: Partial<OpenSandboxOptions> = {}) {
  const sites = ["allowed.test", "wild.allowed.test", "a.wild.allowed.test"].map((host) => ({ host, port: site.port }));
  standIn.services.splice(0, Infinity, { host: "gateway.test", port: gateway.port }, ...sites);
  return openSandboxComputers({
    ...server,
    deployment: basename(folder),
    gatewayUrl: `http://${server.gatewayName}:${gateway.port}`,
    cpus: 1,
    memoryMb: 512,
    lifeSeconds: 300,
    ...options,
  });
}

const test = testWith(make, network);

computerContract(make, network);
warmContract(make, network);

test("a warm start's files are not written anew, and it has none of its maker's output", async ({
  computers,
  checkout,
}) => {
  const maker = await computers.create({ name: "maker", checkout, allowedHosts: [] });
  await allLines(await maker.start("service", "echo rosebud; curl -m 3 http://refused.test"));
  await outputOf(maker, `touch -d 2001-02-03 README.md; git update-index --refresh; echo rosebud`);
  await computers.warmStarts?.keep("maker", "key");

  const computer = await computers.create({ name: "one", checkout, allowedHosts: [], from: "key" });
  expect(await outputOf(computer, "date -r README.md +%F")).toBe("2001-02-03");
  const left = await outputOf(
    computer,
    "set -o pipefail; find /run/factory /tmp ! -readable -prune -o -type f -exec cat {} + | sort",
  );
  expect(left).not.toMatch(/rosebud|cm9zZWJ1Z/);
  expect(await computer.refusedHosts()).toEqual([]);
});

describe("beside execd, which is root", () => {
  test("promise 2: the agent finds neither execd's token nor the server's key", async ({ computer }) => {
    const search =
      "env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' '\\n'; cat /tmp/opensandbox-execd/* /run/factory/*";
    const started = await allLines(await computer.start("agent", search));
    const seen = [(await computer.run(search)).output, ...started.map(({ text }) => text)].join("\n");
    expect(seen).toMatch(/^EXECD_ACCESS_TOKEN=$/m);
    expect(seen).not.toMatch(/EXECD_ACCESS_TOKEN=\w/);
    expect(seen).not.toContain(server.apiKey);

    await outputOf(computer, "ln -s /proc/self/environ own; ln -s /proc/1/environ first");
    expect(await computer.read("/workspace/own", 10_000)).toBeUndefined();
    expect(await computer.read("/workspace/first", 10_000)).toBeUndefined();
  });

  test("the agent cannot put a link where execd reads or writes", async ({ computer }) => {
    const process = await computer.start("agent", "echo mine");
    await allLines(process);
    await computer.run("for file in /run/factory/* /run/factory/new; do ln -sf /proc/self/environ $file; done");
    expect(await outputOf(computer, "find /run/factory -type l")).toBe("");
    expect(await allLines(process)).toEqual([{ text: "mine", next: 5 }]);
  });

  test("Factory writes nothing that the agent could not", async ({ computer }) => {
    await expect(computer.write({ "/opt/objects/planted": "x" })).rejects.toMatchObject({
      problem: { code: "computer_path_blocked" },
    });
  });
});

// The stand-in's sandboxes have only loopback, so they publish nothing.
test.runIf(realServer)(
  "the agent can have port 8080 only where the server does not publish it",
  async ({ computer }) => {
    const listen = (host: string) => `node -e 'require("net").createServer().listen(8080, "${host}", process.exit)'`;
    await computer.halt();
    expect((await computer.run(listen("0.0.0.0"))).output).toContain("EADDRINUSE");
    expect((await computer.run(listen("::"))).output).toContain("EADDRINUSE");
    expect(await computer.run(listen("localhost"))).toEqual({ code: 0, output: "" });
  },
);

test("a running process keeps its name, whichever worker asks for it", async ({ computer, otherWorker }) => {
  await computer.start("agent", "sleep 600");
  await expect((await otherWorker.open("one"))?.start("agent", "true")).rejects.toThrow("already running");
});

test("a command that times out gives what it had printed", async ({ computer }) => {
  const { code, output } = await computer.run("echo so far; sleep 600", { timeoutMs: 4000 });
  expect([code, output.split("\n")[0]]).toEqual([null, "so far"]);
});

test("after a halt, the work can be collected, and refusals are still noted", async ({ computer, checkout }) => {
  await outputOf(computer, "echo new > file; rm -rf .git");
  await computer.halt();
  expect(Buffer.from((await collect(computer, checkout.commit)).patch).toString()).toMatch(/b\/file\n.*\+new\n$/s);
  await computer.run("curl -m 3 http://late.test");
  expect(await computer.refusedHosts()).toEqual(["late.test"]);
});

test("another deployment on the server sees none of our computers", async ({ computer, host, checkout }) => {
  const neighbour = make(host, { deployment: `${basename(host.folder)}-b` });
  expect(await neighbour.list()).toEqual([]);
  expect(await neighbour.open("one")).toBeUndefined();

  const tags = { repository: ".github", issue: "7" };
  await (await neighbour.create({ name: "one", tags, checkout, allowedHosts: [] })).release();
  expect(await outputOf(computer, "echo still here")).toBe("still here");
});

test("a commit that the pack lacks leaves no computer", async ({ computers, checkout }) => {
  const spec = { name: "lost", checkout: { ...checkout, commit: "1".repeat(40) }, allowedHosts: [] };
  await expect(computers.create(spec)).rejects.toThrow("Could not check out");
  expect(await computers.list()).toEqual([]);
});

describe("verify", () => {
  test("passes where the policy holds", async ({ computers }) => {
    await expect(computers.verify()).resolves.toBeUndefined();
  });

  test.for([
    ["sandbox_key_refused", { apiKey: "wrong" }],
    ["sandbox_image_missing", { image: "localhost:1/no-such-image" }],
  ] as const)("says %s", async ([code, options], { host }) => {
    await expect(make(host, options).verify()).rejects.toMatchObject({ problem: { code } });
  });

  test("says sandbox_gateway_unreachable", async ({ host, computers }) => {
    host.gateway.close();
    standIn.services.length = 0;
    await expect(computers.verify()).rejects.toMatchObject({ problem: { code: "sandbox_gateway_unreachable" } });
  });
});
