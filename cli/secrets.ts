import { createPrivateKey } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import { type DestinationStream, type Logger, pino, symbols } from "pino";
import type { App } from "../src/config/app.ts";
import type { Config } from "../src/config/config.ts";
import { declaredConnections, secretsOf } from "../src/config/connections.ts";
import { Secrets } from "../src/text/secrets.ts";

/** An address that every other project has too, and that tells nothing. */
const commonRedis = /^redis:\/\/(localhost|127\.0\.0\.1|redis)(:6379)?(\/\d*)?$/;

/** Knows the deployment's own secrets, besides those that are told by their shape. */
export function openSecrets(config: Config, app?: App): Promise<Secrets> {
  const { OPENAI_API_KEY, ANTHROPIC_API_KEY, OPEN_SANDBOX_API_KEY, WEBHOOK_SECRET, REDIS_URL = "" } = config;
  const password = /^rediss?:\/\/[^:/]*:(.+)@/.exec(REDIS_URL)?.[1] ?? "";
  const redis = commonRedis.test(REDIS_URL) ? [] : [REDIS_URL, password, percentDecode(password)];
  const connections = declaredConnections(config).flatMap(secretsOf);
  const own = [
    OPENAI_API_KEY,
    ANTHROPIC_API_KEY,
    OPEN_SANDBOX_API_KEY,
    app?.webhookSecret ?? WEBHOOK_SECRET,
    config.FACTORY_S3_SECRET_ACCESS_KEY,
    config.FACTORY_DASHBOARD_PASSWORD,
    ...redis,
    ...connections,
  ];
  return Secrets.open([...own.filter((value) => value !== undefined), ...(app ? linesOfKey(app) : [])]);
}

/** A logger that writes where the given one does, with no secret in any line. */
export function redacting(log: Logger, secrets: Secrets): Logger {
  const destination: DestinationStream = Reflect.get(log, symbols.streamSym);
  // Text by text, since JSON's escapes would hide a secret, and a mask could break the line.
  const streamWrite = (line: string): string => `${JSON.stringify(secrets.redactAll(JSON.parse(line)))}\n`;
  return pino({ level: log.level, hooks: { streamWrite } }, destination);
}

/** Line by line and in both formats, so that a part of the key is known too. */
function linesOfKey({ privateKey }: App): string[] {
  const key = createPrivateKey(privateKey);
  const types = key.asymmetricKeyType === "rsa" ? (["pkcs1", "pkcs8"] as const) : (["pkcs8"] as const);
  const lines = types.flatMap((type) => key.export({ type, format: "pem" }).toString().split("\n"));
  return lines.filter((line) => !line.startsWith("-----"));
}
