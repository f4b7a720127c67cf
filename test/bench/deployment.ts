import { join } from "node:path";
import { Teardown } from "../../cli/teardown.ts";
import { launch, showTrouble } from "../../playground/factory-process.ts";
import { buildScenery, type Scenery } from "../../playground/scenery.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import { raisedLimits } from "../support/raised-limits.ts";

/** The built server and worker, as separate processes between the stand-ins. */
export interface Deployment extends Scenery {
  redisUrl: string;
  pids: { serve: number; worker: number };
}

/** Each use has a Factory of its own, so that nothing which came before adds to its figures. Rate limits are raised. */
export async function onFreshFactory<T>(
  use: (deployment: Deployment) => Promise<T>,
  settings: Record<string, string> = {},
): Promise<T> {
  const teardown = new Teardown();
  const interrupt = () => teardown.run().then(() => process.exit(130));
  process.on("SIGINT", interrupt);
  try {
    return await use(await deploy(teardown, settings));
  } finally {
    await teardown.run();
    process.off("SIGINT", interrupt);
  }
}

async function deploy(teardown: Teardown, settings: Record<string, string>): Promise<Deployment> {
  const scenery = await buildScenery(teardown, raisedLimits.github);
  const { folder, github } = scenery;
  const redis = await startRedis(join(folder, "redis"));
  teardown.add(redis.stop);

  const env = { ...scenery.env, ...raisedLimits.env, REDIS_URL: redis.url, ...settings };
  async function start(command: string): Promise<number> {
    const { url, stop, pid } = await launch({ command, folder, env, onLog: showTrouble });
    teardown.add(stop);
    if (url) github.deliverTo(url);
    return pid;
  }
  const pids = { serve: await start("serve"), worker: await start("worker") };
  await untilDiscovered(scenery);
  return { ...scenery, env, redisUrl: redis.url, pids };
}
