import { UnsecuredJWT } from "jose";
import { expect, test } from "vitest";
import { openSecrets } from "../../cli/secrets.ts";
import { readConfig } from "../../src/config/config.ts";
import { connectionsFor, declaredConnections } from "../../src/config/connections.ts";
import { type Minted, type Relayed, scopesOf, wishesOf } from "../../src/core/connection.ts";
import type { Target } from "../../src/core/state.ts";
import { mint } from "../../src/gateway/connect/mint.ts";
import { addressUnder } from "../../src/gateway/connect/relay.ts";
import { declare, inMinutes, printing } from "./declare.ts";

const token = "a-lasting-secret";
const api = { kind: "http", url: "https://example.org/api", token };

test.each([
  [{ api: { ...api, repositories: ["acme/shop"] } }, "api.repositories.0: must be a repository's id, not its name"],
  [{ api: { ...api, kind: "ftp" } }, "api.kind: must be one of aws, gcp"],
  [{ api: { ...api, url: `https://me:${token}@example.org` } }, "api.url: must have no user"],
  [{ api: { ...api, repository: [1] } }, '"repository"'],
  [{ "My API": api }, "My API: must be up to 40 lower-case"],
  [{ cloud: { kind: "aws", command: "true", hosts: [], writable: [1] } }, "cloud.writeCommand: must be set"],
  [`api:\n  token: ${token}: x\n`, "Line 2 is not YAML"],
  [`api: { kind: http, url: "https://example.org", token:${token} }`, 'has no key "token"'],
  [`api:\n  token: *${token}\n`, "must be in quotes"],
])("a mistake in the file is named, and no secret is: %j", (content, message) => {
  const read = () => declaredConnections(declare(content));
  expect(read).toThrow(message);
  expect(read).not.toThrow(token);
});

test("a connection is closed to every repository that it does not name, and a saved file reads like a clean one", async () => {
  const lines = ["kind: jira", "url: https://example.org", "user: me", `token: ${token}`];
  const file = ["shut:", ...lines, "open:", ...lines, "repositories: [1]", "writable: [2]"];
  const config = declare(`\ufeff${file.map((line) => (line.endsWith(":") ? line : `  ${line}`)).join("\r\n")}`);
  expect([1, 2, 3].map((repositoryId) => connectionsFor(config, { repositoryId }).length)).toEqual([1, 1, 0]);
  expect([1, 2].map((id) => scopesOf(declaredConnections(config), id, { open: "write" }).length)).toEqual([0, 1]);
  const secrets = await openSecrets(readConfig(config));
  expect(secrets.redact(`${token} ${btoa(`me:${token}`)}`)).toBe("REDACTED REDACTED");
});

test.each(["../admin", "a/%2e%2e/%2e%2e/admin", "..%2fadmin", "%252e%252e/admin", "..;/admin", "/other.org", "a\\b"])(
  "the path %s is refused",
  (path) => {
    const [connection] = declaredConnections(declare({ api }));
    expect(() => addressUnder(connection as Relayed, path)).toThrow("must stay under");
  },
);

test("a probe reads only what was chosen for it, whatever the settings ask for", () => {
  const settings = { connections: { jira: "write", wiki: "read" } };
  const tasks = { delivery: {}, probe: { followUp: { probe: { connections: ["jira"] } } } };
  const target = { settings, tasks } as unknown as Target;
  expect(wishesOf(target, { task: "probe" })).toEqual({ jira: "read" });
  expect(wishesOf(target, { task: "delivery" })).toEqual(settings.connections);
});

function minting(declaration: object, access: "read" | "write" = "read") {
  const [connection] = declaredConnections(declare({ cloud: declaration }));
  return mint(connection as Minted, access, {
    account: "a",
    computer: "a",
    repositoryId: 1,
    wishes: {},
    isAgent: true,
  });
}

const keys = { AccessKeyId: "id", SecretAccessKey: token, SessionToken: "session", Expiration: inMinutes(15) };
const aws = (command: string) => ({ kind: "aws", hosts: [], command });
const lasting = { token: new UnsecuredJWT({}).encode(), expirationTimestamp: inMinutes(5) };

test.each([
  [aws(printing({ ...keys, Expiration: undefined })), "no valid Expiration"],
  [aws(printing({ ...keys, SessionToken: undefined })), "no valid SessionToken"],
  [aws(printing({ ...keys, Expiration: inMinutes(120) })), "more than an hour"],
  [aws(printing({ ...keys, Expiration: inMinutes(-1) })), "has expired"],
  [aws(`echo ${token}`), "no valid JSON object"],
  [aws(`echo ${token} >&2; exit 3`), "exit code 3"],
  [aws("kill -KILL $$"), "was killed"],
  [{ kind: "kubernetes", server: "https://example.org", command: printing({ status: lasting }) }, "more than an hour"],
])("promise 2: a credential that may last is refused: %#", async (declaration, reason) => {
  const { message } = await minting(declaration).catch((error) => error);
  expect(message).toContain(reason);
  expect(message).not.toContain(token);
});

test("only a task that may write gets the other command's credential, and nothing else that it printed", async () => {
  const idToken = (id_token: string) => ({ id_token, expiration_time: Math.floor(Date.now() / 1000) + 600 });
  const [command, writeCommand] = ["reader", "writer"].map((who) =>
    printing({ ...idToken(who), refresh_token: token }),
  );
  const gcp = { kind: "gcp", hosts: [], audience: "//iam.example.org/pool", command, writeCommand };
  const [read, write] = [await minting(gcp), await minting(gcp, "write")];
  expect([read.answer, write.answer]).toMatchObject([{ success: true, id_token: "reader" }, { id_token: "writer" }]);
  expect(read.answer).not.toHaveProperty("refresh_token");
});
