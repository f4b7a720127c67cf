import { cpus } from "node:os";
import { Teardown } from "../../cli/teardown.ts";
import { launch, showTrouble } from "../../playground/factory-process.ts";
import { buildScenery, type Scenery } from "../../playground/scenery.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { bareCodex } from "./bare-codex.ts";
import { delivery } from "./delivery.ts";
import type { Sample } from "./measurement.ts";
import { report } from "./report.ts";

const measurements = [bareCodex, delivery];
/** Odd, so that a median is a time that was measured. */
const rounds = 15;
const writes = 100_000;

/** Every measurement once. Taking turns, they share whatever else the machine is doing. */
async function round(scenery: Scenery): Promise<Sample> {
  const sample: Sample = {};
  for (const { take } of measurements) Object.assign(sample, await take(scenery));
  return sample;
}

async function bench(teardown: Teardown): Promise<void> {
  const scenery = await buildScenery(teardown, { writesPerMinute: writes, writesPerHour: writes });
  const env = { ...scenery.env, FACTORY_WRITES_PER_MINUTE: `${writes}`, FACTORY_WRITES_PER_HOUR: `${writes}` };
  const factory = await launch({ command: "start", folder: scenery.folder, env, onLog: showTrouble });
  teardown.add(factory.stop);
  if (factory.url) scenery.github.deliverTo(factory.url);
  await untilDiscovered(scenery);

  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}.`);
  console.log(`One cold round, which caches the repository, then ${rounds} warm ones.`);
  console.log("GitHub and the model are stand-ins. The write limits of GitHub and of Factory are raised.\n");

  const cold = await round(scenery);
  const warm: Sample[] = [];
  while (warm.length < rounds) warm.push(await round(scenery));
  const figures = measurements.flatMap((measurement) => measurement.figures);
  console.log(report(figures, cold, warm));
}

const teardown = new Teardown();
process.on("SIGINT", () => teardown.run().then(() => process.exit(130)));
await bench(teardown).finally(() => teardown.run());
