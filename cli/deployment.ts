import { join } from "node:path";
import type { Redis } from "ioredis";
import { pino } from "pino";
import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { connect } from "../src/ledger/connect.ts";
import { openSocket } from "../src/ledger/embedded-redis.ts";
import { Signals, workerListens } from "../src/ledger/signals.ts";
import { existingApp } from "./existing-app.ts";
import { type Foundation, lay } from "./foundation.ts";
import type { Teardown } from "./teardown.ts";

/** A Factory that runs in other processes, as a command reaches it. */
export interface Deployment extends Foundation {
  signals: Signals;
}

const log = pino({ level: "silent" });

/** Joins the running Factory through its Redis. It never starts one. */
export async function reach(config: Config, teardown: Teardown): Promise<Deployment> {
  const { url, subscriber } = await findRedis(config, teardown);
  teardown.add(() => subscriber.disconnect());
  if (!(await workerListens(subscriber))) throw new Fault("not_running");

  const foundation = await lay({ ...config, REDIS_URL: url }, await existingApp(config), log, teardown);
  teardown.add(tellOfOutages(subscriber));
  return { ...foundation, signals: await Signals.overhear(subscriber) };
}

/** Opens Factory's records, whether or not a worker runs. It never starts a Redis. */
export async function consult(config: Config, teardown: Teardown): Promise<Foundation> {
  const { url, subscriber } = await findRedis(config, teardown);
  subscriber.disconnect();
  return lay({ ...config, REDIS_URL: url }, await existingApp(config), log, teardown);
}

async function findRedis(config: Config, teardown: Teardown): Promise<{ url: string; subscriber: Redis }> {
  if (config.REDIS_URL) return { url: config.REDIS_URL, subscriber: await connect(config.REDIS_URL, log) };
  const folder = join(config.FACTORY_DATA, "redis");
  try {
    const { url } = teardown.closing(await openSocket(folder));
    return { url, subscriber: await connect(url, log) };
  } catch (cause) {
    throw new Fault("not_running", `REDIS_URL is not set, and no Redis answers in ${folder}.`, { cause });
  }
}

/** Returns the function that ends the telling. */
function tellOfOutages(redis: Redis): () => void {
  const lost = (): void => console.error("Factory's Redis has gone away. Waiting for it to come back.");
  redis.once("close", lost).on("ready", () => {
    console.error("Factory's Redis is back.");
    redis.once("close", lost);
  });
  return () => redis.off("close", lost);
}
