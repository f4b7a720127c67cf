import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { cellsOf, countIn, Dice, effects, faults, plan, table } from "./matrix.ts";
import { trial, type Verdict } from "./trial.ts";

function count(text: string) {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
}

function percentage(text: string) {
  if (/^(\d\d?|100)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0 to 100.");
}

const options = new Command("npm run chaos --")
  .description("Hits each of Factory's effects with each fault that applies to it, on real processes.")
  .option("--seed <text>", "what the plan is drawn from", "1")
  .option("--targets <count>", "at least so many (default: 200, or one for each cell of a part)", count)
  .option("--graphs <percent>", "the share of targets that have sub-issues", percentage, 15)
  .option("--at-once <count>", "how many faults are tried side by side", count, 5)
  .addOption(new Option("--fault <names...>", "only these columns").choices(faults))
  .addOption(new Option("--effect <names...>", "only these rows").choices(effects))
  .parse()
  .opts();

const cells = cellsOf(options.fault ?? faults, options.effect);
if (cells.length === 0) throw new Error("None of these faults applies to any of these effects.");
const planned = plan(cells, options.targets ?? (options.fault || options.effect ? 0 : 200), new Dice(options.seed));
const waiting = [...new Set(cells.map(({ fault }) => fault))];
const verdicts: Verdict[] = [];
const began = Date.now();
const seconds = () => Math.round((Date.now() - began) / 1000);
const logs = mkdtempSync(join(tmpdir(), "factory-chaos-"));

console.log(`Seed ${options.seed}: ${planned.length} targets over ${cells.length} cells. The logs are in ${logs}.`);
console.log(
  "GitHub and the model are stand-ins, and the rate limits are raised. Sweeps and retries are brought forward.",
);

async function lane() {
  for (let fault = waiting.shift(); fault; fault = waiting.shift()) {
    const own = planned.filter((cell) => cell.fault === fault);
    const log = join(logs, `${fault}.log`);
    const note = (line: string) => appendFileSync(log, `${seconds()} ${line}\n`);
    const verdict = await trial(fault, own, { seed: options.seed, graphs: options.graphs, note });
    const { targets, failures } = verdict;
    verdicts.push(verdict);
    console.log(`${seconds()} s: ${fault}, ${targets.length} targets, ${failures.length} failures`);
    const missed = targets.filter(({ fired }) => !fired).map((target) => `${target}: the fault did not fire`);
    for (const line of [...failures, ...missed]) console.log(`  ${line}`);
  }
}
await Promise.all(Array.from({ length: options.atOnce }, lane));

const targets = verdicts.flatMap((verdict) => verdict.targets);
const hit = targets.filter(({ fired }) => fired);
const unhit = cells.filter((cell) => countIn(hit, cell) === 0);
const failures = verdicts.flatMap((verdict) => verdict.failures);
console.log(`\n${table(cells, hit)}\n`);
for (const { fault, effect } of unhit) console.log(`Never hit: ${fault} at ${effect}`);
const [graphs, aborted] = [targets.filter(({ isGraph }) => isGraph), targets.filter(({ aborts }) => aborts)];
console.log(
  `${targets.length} targets, of which ${hit.length} were hit, ${graphs.length} were graphs and ${aborted.length} were told to abort.`,
  `${cells.length - unhit.length} of ${cells.length} cells. ${failures.length} failures. ${seconds()} s.`,
);
if (failures.length + unhit.length > 0) process.exit(1);
rmSync(logs, { recursive: true });
process.exit(0);
