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
  expect(model.request(2).text).toMatch(/1000.*EXECD_API_GRACE_SHUTDOWN/s);
  expect(model.request(2).text).toContain("ADD A GREETING");
  expect(model.request(2).text).not.toContain(settings.OPEN_SANDBOX_API_KEY);
  const computers = await openComputers(readConfig({ ...world.env, ...settings }), undefined, new Teardown());
  expect(await computers.list()).toEqual([]);
});

async function openSandboxSettings() {
  const gatewayHost = realServer?.gatewayHost ?? "127.0.0.1";
  const port = await freePort(gatewayHost);
  const server = realServer ?? (await standIn(port));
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
