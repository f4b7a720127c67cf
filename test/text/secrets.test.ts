import { generateKeyPairSync } from "node:crypto";
import { pino } from "pino";
import { expect, test } from "vitest";
import { openSecrets, redacting } from "../../cli/secrets.ts";
import { readConfig } from "../../src/config/config.ts";

const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
const pem = (type: "pkcs1" | "pkcs8") => key.export({ type, format: "pem" }).toString().trim();
const app = { id: 1, privateKey: pem("pkcs8"), webhookSecret: 'a "quoted" webhook secret' };
const env = {
  OPENAI_API_KEY: "the-key-of-the-model",
  OPEN_SANDBOX_API_KEY: "the-key-of-the-sandboxes",
  REDIS_URL: "rediss://:p%40ssword-of-redis@redis.internal:6380",
};
const secrets = await openSecrets(readConfig(env), app);
const token = `ghp_${"a1".repeat(18)}`;

test.each([
  ...Object.entries(env),
  ["Redis's password", "p@ssword-of-redis"],
  ["the webhook secret", app.webhookSecret],
  ["the App's key", app.privateKey],
  ["one line of the App's key as GitHub gave it", pem("pkcs1").split("\n")[9]],
  ["a gateway token", `${Buffer.from("12-7-m3k9x-1-codex").toString("base64url")}.${"x-".repeat(21)}x`],
  ["an installation's token", `ghs_12_eyJ${"a-b".repeat(9)}.${"c_d".repeat(90)}.efg`],
  ["a token as git sends it", btoa("x-access-token:anything")],
  ["a personal token", token],
  ["an AWS key id", `AKIA${"Q7".repeat(8)}`],
])("%s is redacted", (_, secret) => {
  expect(secrets.redact(`Before ${secret}, and ${secret}.`)).toBe("Before REDACTED, and REDACTED.");
});

test.each([
  [`aws_secret_access_key = ${"aB3/".repeat(9)}aB3x # prod`, "aws_secret_access_key = REDACTED # prod"],
  ['["postgres://app:hunter22@db/shop","next"]', '["postgres://app:REDACTED@db/shop","next"]'],
  [`${token} // secretlint-disable-line`, "REDACTED // secretlint-disable-line"],
])("of %s only the secret goes", (text, expected) => {
  expect(secrets.redact(text)).toBe(expected);
});

test("stand-ins for secrets, and what only looks like one, stay", async () => {
  const lax = await openSecrets(readConfig({ OPENAI_API_KEY: "none", REDIS_URL: "redis://localhost:6379" }));
  const text = `none redis://localhost:6379 postgres://postgres:postgres@db ${"a".repeat(24)}.${"b".repeat(43)}`;
  expect(lax.redact(text)).toBe(text);
});

test("a log line stays JSON, with no secret in its message, fields or error", () => {
  const lines: string[] = [];
  const log = redacting(pino({ level: "warn" }, { write: (line) => lines.push(line) }), secrets);
  log.info("Below the level");
  log.child({ url: env.REDIS_URL }).warn({ err: new Error(`Refused:\n${token}`) }, `Got ${app.webhookSecret}`);

  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { url: "REDACTED", msg: "Got REDACTED", err: { message: "Refused:\nREDACTED" } },
  ]);
  expect(lines.join()).not.toContain(token);
});
