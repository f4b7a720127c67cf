import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { openComputers } from "../../cli/open-computers.ts";
import { Teardown } from "../../cli/teardown.ts";
import { readConfig } from "../../src/config/config.ts";
import { Fault } from "../../src/core/problem.ts";
import { emptyFolder, factory } from "./command.ts";

const sandbox = { id: "1", metadata: { "factory.name": "a" }, status: { state: "Running" }, createdAt: new Date(0) };

/** A server that gives every request this answer. If it `lists`, it still tells of one sandbox. */
async function answering(status: number, body: string, { lists = false } = {}) {
  const server = createServer(({ method, url }, response) => {
    const listing = lists && method === "GET" && url?.includes("/sandboxes?");
    response.writeHead(listing ? 200 : status).end(listing ? JSON.stringify({ items: [sandbox] }) : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const env = {
    OPEN_SANDBOX_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    OPEN_SANDBOX_API_KEY: "key",
    FACTORY_GATEWAY_URL: "http://gateway.test:1",
  };
  return { server, env, computers: await openComputers(readConfig(env), undefined, new Teardown(), "42") };
}

test.for([
  [403, "", "sandbox_key_refused"],
  [401, "<h1>Who?</h1>", "sandbox_key_refused"],
  [404, "", "sandbox_server_failed"],
  [502, "", "sandbox_server_failed"],
  [500, '{"code":"DOCKER::DOWN","message":"No daemon"}', "sandbox_server_failed"],
  [200, "<h1>Welcome</h1>", "sandbox_server_failed"],
] as const)("a list that gets %i %j is %s", async ([status, body, code]) => {
  const { computers } = await answering(status, body);
  await expect(computers.list()).rejects.toMatchObject({ problem: { code } });
});

test.for([
  [403, "sandbox_key_refused"],
  [503, "sandbox_server_failed"],
] as const)("a %i with no body is no success for a removal, a command or the snapshots", async ([status, code]) => {
  const { computers } = await answering(status, "", { lists: true });
  const computer = await computers.open("a");
  for (const act of [() => computer?.release(), () => computer?.run("true"), () => computers.warmStarts?.list()]) {
    await expect(act()).rejects.toMatchObject({ problem: { code } });
  }
});

test("an absent server has a cause and a fix for a command, and is still worth a job's retry", async () => {
  const { server, env, computers } = await answering(200, "");
  await once(server.close(), "close");
  await expect(computers.list()).rejects.not.toBeInstanceOf(Fault);

  const app = { APP_ID: "42", PRIVATE_KEY: privateKey(), WEBHOOK_SECRET: "secret" };
  const { exitCode, stderr } = await factory(["computers", "list"], await emptyFolder(), { ...env, ...app }).child;
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^The OpenSandbox server cannot be reached\.\n.*ECONNREFUSED.*\nCheck that it runs.*$/);
});

function privateKey() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return privateKey.export({ type: "pkcs1", format: "pem" }).toString();
}
