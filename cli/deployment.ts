import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { Signals, workerListens } from "../src/ledger/signals.ts";
import { existingApp } from "./existing-app.ts";
import { findRedis, tellOfOutages } from "./find-redis.ts";
import { type Foundation, lay } from "./foundation.ts";
import { silent } from "./silent.ts";
import type { Teardown } from "./teardown.ts";

/** A Factory that runs in other processes, as a command reaches it. */
export interface Deployment extends Foundation {
  signals: Signals;
}

/** Joins the running Factory through its Redis. It never starts one. */
export async function reach(config: Config, teardown: Teardown): Promise<Deployment> {
  const { url, redis: subscriber } = await findRedis(config, teardown);
  teardown.add(() => subscriber.disconnect());
  if (!(await workerListens(subscriber))) throw new Fault("not_running");

  const foundation = await lay({ ...config, REDIS_URL: url }, await existingApp(config), silent, teardown);
  teardown.add(tellOfOutages(subscriber));
  return { ...foundation, signals: await Signals.overhear(subscriber) };
}

/** Opens Factory's records, whether or not a worker runs. It never starts a Redis. */
export async function consult(config: Config, teardown: Teardown): Promise<Foundation> {
  const { url, redis } = await findRedis(config, teardown);
  redis.disconnect();
  return lay({ ...config, REDIS_URL: url }, await existingApp(config), silent, teardown);
}
