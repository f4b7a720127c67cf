import { cpus } from "node:os";
import { Argument, Command } from "commander";
import type { Scenery } from "../../playground/scenery.ts";
import { bareCodex } from "./bare-codex.ts";
import { commands } from "./commands.ts";
import { delivery } from "./delivery.ts";
import { onFreshFactory } from "./deployment.ts";
import { graph } from "./graph.ts";
import type { Measurement, Sample } from "./measurement.ts";
import { report } from "./report.ts";

const repeated: Record<string, Measurement> = { delivery, commands };
const names = [...Object.keys(repeated), "graph"];
/** Odd, so that a median is a time that was measured. */
const rounds = 15;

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

async function show(take: (scenery: Scenery) => Promise<string>): Promise<void> {
  await onFreshFactory(async (scenery) => {
    console.log(`\n${await take(scenery)}`);
    if (scenery.model.unscripted.length > 0)
      throw new Error("The model was asked after an abort, or after its last answer.");
  });
}

async function bench(chosen: string[]): Promise<void> {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}.`);
  console.log("The server and the worker are separate processes.");
  console.log("GitHub and the model are stand-ins. The write limits of GitHub and of Factory are raised.");

  const measurements = chosen.flatMap((name) => repeated[name] ?? []);
  if (measurements.length > 0) await show((scenery) => inRounds(scenery, [bareCodex, ...measurements]));
  if (chosen.includes("graph")) await show(graph);
}

const { args } = new Command("npm run bench --")
  .addArgument(new Argument("[names...]", "the measurements to take, or else all").choices(names))
  .parse();
await bench(names.filter((name) => args.length === 0 || args.includes(name)));
