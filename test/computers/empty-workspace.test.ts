import { basename } from "node:path";
import { afterAll, expect } from "vitest";
import { openSandboxComputers } from "../../src/computers/open-sandbox/open-sandbox-computers.ts";
import { startOpenSandbox } from "../support/open-sandbox/stand-in.ts";
import { outputOf, testWith } from "./fixtures.ts";

const standIn = await startOpenSandbox({ images: { plain: {} } });
afterAll(() => standIn.close());

const test = testWith(({ folder, gateway }) => {
  standIn.services.push({ host: "gateway.test", port: gateway.port });
  const server = { url: standIn.url, apiKey: standIn.apiKey, image: "plain", deployment: basename(folder) };
  const size = { cpus: 1, memoryMb: 512, lifeSeconds: 300 };
  return openSandboxComputers({ ...server, ...size, gatewayUrl: `http://gateway.test:${gateway.port}` });
});

test("a sandbox with no checkout holds none of the repository", async ({ computers }) => {
  const computer = await computers.create({ name: "empty", checkout: undefined, allowedHosts: [] });

  expect(await outputOf(computer, "pwd; ls -A; find /opt/objects -type f")).toBe("/workspace");
});
