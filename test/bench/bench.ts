import { cpus } from "node:os";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { Teardown } from "../../cli/teardown.ts";
import { launch, showTrouble } from "../../playground/factory-process.ts";
import { buildScenery, type Scenery } from "../../playground/scenery.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import { bareCodex } from "./bare-codex.ts";
import { commands } from "./commands.ts";
import { delivery } from "./delivery.ts";
import { graph } from "./graph.ts";
import type { Measurement, Sample } from "./measurement.ts";
import { report } from "./report.ts";

const repeated: Record<string, Measurement> = { delivery, commands };
const names = [...Object.keys(repeated), "graph"];
/** Odd, so that a median is a time that was measured. */
const rounds = 15;
const writes = 100_000;

/** Every measurement once. Taking turns, they share whatever else the machine is doing. */
async function round(scenery: Scenery, measurements: Measurement[]): Promise<Sample> {
  const sample: Sample = {};
  for (const { take } of measurements) Object.assign(sample, await take(scenery));
  return sample;
}

async function inRounds(scenery: Scenery, measurements: Measurement[]): Promise<string> {
  console.log(`\nOne cold round, which caches the repository, then ${rounds} warm ones.`);
  const cold = await round(scenery, measurements);
  const warm: Sample[] = [];
  while (warm.length < rounds) warm.push(await round(scenery, measurements));
  return report(
    measurements.flatMap(({ figures }) => figures),
    cold,
    warm,
  );
}

/** Takes figures on a Factory of their own, so that nothing which came before adds to them. */
async function onFreshFactory(take: (scenery: Scenery) => Promise<string>): Promise<void> {
  teardown = new Teardown();
  const scenery = await buildScenery(teardown, { writesPerMinute: writes, writesPerHour: writes });
  const { folder, github, model } = scenery;
  const redis = await startRedis(join(folder, "redis"));
  teardown.add(redis.stop);

  const limits = { FACTORY_WRITES_PER_MINUTE: `${writes}`, FACTORY_WRITES_PER_HOUR: `${writes}` };
  const env = { ...scenery.env, ...limits, REDIS_URL: redis.url };
  for (const command of ["serve", "worker"]) {
    const { url, stop } = await launch({ command, folder, env, onLog: showTrouble });
    teardown.add(stop);
    if (url) github.deliverTo(url);
  }
  await untilDiscovered(scenery);

  console.log(`\n${await take(scenery)}`);
  if (model.unscripted.length > 0) throw new Error("The model was asked after an abort, or after its last answer.");
  await teardown.run();
}

async function bench(chosen: string[]): Promise<void> {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}.`);
  console.log("The server and the worker are separate processes.");
  console.log("GitHub and the model are stand-ins. The write limits of GitHub and of Factory are raised.");

  const measurements = chosen.flatMap((name) => repeated[name] ?? []);
  if (measurements.length > 0) await onFreshFactory((scenery) => inRounds(scenery, [bareCodex, ...measurements]));
  if (chosen.includes("graph")) await onFreshFactory(graph);
}

const { args } = new Command("npm run bench --")
  .addArgument(new Argument("[names...]", "the measurements to take, or else all").choices(names))
  .parse();
let teardown = new Teardown();
process.on("SIGINT", () => teardown.run().then(() => process.exit(130)));
await bench(names.filter((name) => args.length === 0 || args.includes(name))).finally(() => teardown.run());
