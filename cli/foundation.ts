import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import type { Probot } from "probot";
import type { Artifacts } from "../src/artifacts/artifacts.ts";
import { fenced } from "../src/artifacts/fenced.ts";
import { redactingText } from "../src/artifacts/redacting.ts";
import type { App } from "../src/config/app.ts";
import type { Config } from "../src/config/config.ts";
import { Budget } from "../src/github/budget.ts";
import { GitHub } from "../src/github/github.ts";
import { createProbot } from "../src/github/probot.ts";
import { Board } from "../src/ledger/board.ts";
import { connect } from "../src/ledger/connect.ts";
import { Fleet } from "../src/ledger/fleet.ts";
import { Grants } from "../src/ledger/grants.ts";
import { confirmLease } from "../src/ledger/lease.ts";
import { Ledger } from "../src/ledger/ledger.ts";
import { Live } from "../src/ledger/live.ts";
import { Memory } from "../src/ledger/memory.ts";
import { Passes } from "../src/ledger/passes.ts";
import { Queues } from "../src/ledger/queues.ts";
import { Repositories } from "../src/ledger/repositories.ts";
import { Watches } from "../src/ledger/watches.ts";
import type { Books } from "../src/steps/services.ts";
import type { Secrets } from "../src/text/secrets.ts";
import { artifactsOf } from "./artifacts.ts";
import { openSecrets, redacting } from "./secrets.ts";
import type { Teardown } from "./teardown.ts";

/** What the server and the worker both stand on. */
export interface Foundation extends Books {
  config: Config;
  /** The App's id. It marks the deployment's computers on a server that others may share. */
  deployment: string;
  log: Logger;
  secrets: Secrets;
  redisUrl: string;
  redis: Redis;
  grants: Grants;
  passes: Passes;
  memory: Memory;
  board: Board;
  live: Live;
  fleet: Fleet;
  artifacts: Artifacts;
  probot: Probot;
  github: GitHub;
}

export async function lay(config: Config, app: App, plainLog: Logger, teardown: Teardown): Promise<Foundation> {
  await mkdir(config.FACTORY_DATA, { recursive: true, mode: 0o700 });
  const redisUrl = config.REDIS_URL ?? (await ownRedis(config, plainLog, teardown));
  const secrets = await openSecrets({ ...config, REDIS_URL: redisUrl }, app);
  const log = redacting(plainLog, secrets);
  const redis = await connect(redisUrl, log);
  teardown.add(() => redis.disconnect());

  const queues = teardown.closing(new Queues(redis, log));
  const repositories = new Repositories(redis);
  await repositories.epoch();

  const budget = new Budget(redis, {
    perMinute: config.FACTORY_WRITES_PER_MINUTE,
    perHour: config.FACTORY_WRITES_PER_HOUR,
  });
  const probot = createProbot(app, config.GITHUB_API_URL, budget, log);
  await probot.ready();

  const artifacts = redactingText(fenced(await artifactsOf(config), confirmLease), (text) => secrets.redact(text));
  const ledger = new Ledger(redis, queues, log, secrets, artifacts);
  return {
    config,
    deployment: `${app.id}`,
    log,
    secrets,
    redisUrl,
    redis,
    queues,
    repositories,
    watches: new Watches(redis),
    ledger,
    board: new Board(redis),
    live: new Live(redis),
    fleet: new Fleet(redis),
    artifacts,
    memory: new Memory(redis),
    grants: new Grants(redis),
    passes: new Passes(redis),
    probot,
    github: new GitHub(probot, budget, secrets, confirmLease),
  };
}

async function ownRedis(config: Config, log: Logger, teardown: Teardown): Promise<string> {
  const { startRedis } = await import("../src/ledger/embedded-redis.ts");
  const { url, stop } = await startRedis(join(config.FACTORY_DATA, "redis"), log);
  teardown.add(stop);
  return url;
}
