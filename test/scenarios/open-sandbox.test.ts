import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { openComputers } from "../../cli/open-computers.ts";
import { Teardown } from "../../cli/teardown.ts";
import { approve, run, write } from "../../playground/model/steps.ts";
import { codexPrograms } from "../../src/agents/codex/programs.ts";
import { readConfig } from "../../src/config/config.ts";
import { realServer } from "../support/open-sandbox/real-server.ts";
import { startOpenSandbox } from "../support/open-sandbox/stand-in.ts";
import { test } from "../support/world.ts";

test("a labelled issue becomes a pull request through an OpenSandbox computer", async ({ world }) => {
  const { maintainer, model, github } = world;
  const settings = await openSandboxSettings();
  await world.restart(settings);

  const lookAround = run("id -u; env | sort; gh api repos/{owner}/{repo}/issues/1 --jq '.title | ascii_upcase'");
  model.script(lookAround, write("greet.ts", "greet();\n"), approve("Added a greeting"));
  await maintainer.delegates({ title: "Add a greeting" });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["greet.ts"] }]);
  expect(model.request(2).text).toMatch(/1000.*EXECD_ACCESS_TOKEN=/s);
  expect(model.request(2).text).toContain("ADD A GREETING");
  expect(model.request(2).text).not.toContain(settings.OPEN_SANDBOX_API_KEY);
  const computers = await openComputers(readConfig({ ...world.env, ...settings }), undefined, new Teardown());
  expect(await computers.list()).toEqual([]);
});

test.skipIf(realServer)(
  "promise 7: an agent works on through a deploy, moves to another gateway, and outlasts its computer",
  async ({ world }) => {
    const { maintainer, model, github } = world;
    world.tolerate(/computer has vanished/);
    const port = await freePort("127.0.0.1");
    const server = await standIn(port);
    server.services.push({ host: "other.test", port });
    const settings = settingsOf(server, "127.0.0.1", port);
    await world.restart(settings);
    model.script(run("sleep 7005; echo $((6 * 7))th | tee first.txt"), run("sleep 7006"), run("sleep 7007"));
    model.script(run("cp first.txt second.txt"), approve("Counted."));
    await maintainer.delegates({ title: "Count" });
    await world.runs("sleep 7005");

    await world.restart(settings);
    const [attempt] = [...server.sandboxes.values()].map(({ order }) => order.metadata["factory.name"]);
    const computers = await openComputers(readConfig({ ...world.env, ...settings }), undefined, new Teardown());
    const [sleeper] = (await (await computers.open(attempt))?.run("pgrep --exact sleep"))?.output.split("\n") ?? [];
    await (await computers.open(attempt))?.run(`kill ${sleeper}`);
    await world.runs("sleep 7006");
    expect(model.request(2).text).toContain("42th");
    expect(model.request(2).text).not.toContain("interrupted by a restart");

    await world.restart({ ...settings, FACTORY_GATEWAY_URL: `http://other.test:${port}` });
    await world.runs("sleep 7007");
    expect(model.request(3).text).toMatch(/42th.*interrupted by a restart/s);

    await server.crash();
    await world.settle();
    expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["first.txt", "second.txt"] }]);
    expect(model.requests).toHaveLength(5);
    expect(await computers.list()).toEqual([]);
    expect(await world.redis.keys("factory:grant:*")).toEqual([]);
  },
);

async function openSandboxSettings() {
  const gatewayHost = realServer?.gatewayHost ?? "127.0.0.1";
  const port = await freePort(gatewayHost);
  return settingsOf(realServer ?? (await standIn(port)), gatewayHost, port);
}

function settingsOf(
  server: Record<"url" | "apiKey" | "image" | "gatewayName", string>,
  gatewayHost: string,
  port: number,
) {
  return {
    OPEN_SANDBOX_URL: server.url,
    OPEN_SANDBOX_API_KEY: server.apiKey,
    FACTORY_IMAGE: server.image,
    FACTORY_GATEWAY_URL: `http://${server.gatewayName}:${port}`,
    FACTORY_GATEWAY_HOST: gatewayHost,
  };
}

async function standIn(gatewayPort: number) {
  const server = await startOpenSandbox({ images: { codex: { programs: codexPrograms() } } });
  onTestFinished(() => server.close());
  server.services.push({ host: "gateway.test", port: gatewayPort });
  return { ...server, image: "codex", gatewayName: "gateway.test" };
}

async function freePort(host: string): Promise<number> {
  const server = createServer().listen(0, host);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
