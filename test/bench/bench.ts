import { cpus } from "node:os";
import { Argument, Command, Option } from "commander";
import { onFreshFactory } from "./deployment.ts";
import type { Measurement, Sample, Size } from "./measurement.ts";
import { report, type Taken } from "./report.ts";

/** Each is a module here, which exports its `measurement`. */
const names = ["delivery", "commands", "graph", "webhooks", "gateway", "ledger", "status", "idle"];
/** These need a server, and are taken only when named. */
const onRequest = ["open-sandbox"];
const sizes: Size[] = ["small", "large"];
const delayMs = 100;

function take(measurement: Measurement, size: Size): Promise<Taken> {
  return onFreshFactory(async (deployment) => {
    const { github, model } = deployment;
    const round = await measurement.prepare(deployment, size);
    async function repeat(count: number): Promise<Sample[]> {
      const samples: Sample[] = [];
      while (samples.length < count) samples.push(await round());
      return samples;
    }

    const rounds = options.rounds ?? measurement.rounds;
    const first = measurement.warmsUp ? await round() : undefined;
    const atOnce = await repeat(rounds);
    github.faults.delayMs = delayMs;
    const delayed = await repeat(options.delay ? Math.min(rounds, 5) : 0);
    if (model.unscripted.length > 0) throw new Error("The model was asked after an abort, or after its last answer.");
    return { first, atOnce, delayed };
  }, measurement.settings);
}

const command = new Command("npm run bench --")
  .addArgument(
    new Argument("[names...]", "the measurements to take, or else all that need no server").choices([
      ...names,
      ...onRequest,
    ]),
  )
  .addOption(new Option("--size <size>", "only this input").choices(sizes))
  .option("--rounds <count>", "in place of each measurement's own", Number)
  .option("--no-delay", `leave out the rounds in which GitHub takes ${delayMs} ms`)
  .parse();
const options = command.opts();

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}.`);
console.log("GitHub and the model are stand-ins. The rate limits of GitHub and of Factory are raised.");
for (const name of command.args.length > 0 ? command.args : names) {
  const { measurement } = await import(`./${name}.ts`);
  const taken: Partial<Record<Size, Taken>> = {};
  for (const size of options.size ? [options.size] : sizes) taken[size] = await take(measurement, size);
  console.log(`\n## ${name}\n\n${report(measurement, taken, delayMs)}`);
}
