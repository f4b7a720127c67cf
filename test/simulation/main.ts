import { parseArgs } from "node:util";
import { checkMutants } from "./check-mutants.ts";
import { landmarks, type Outcome, simulate } from "./simulate.ts";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "10000" },
    mutants: { type: "boolean" },
    "no-shrink": { type: "boolean" },
  },
});
const [seed, count] = [Number(values.seed), Number(values.count)];

function progress({ histories }: Outcome) {
  if (histories % 500 === 0) console.log(`${histories} of ${count}, after ${Math.round(process.uptime())} s`);
}

function report({ histories, inputs, reached, failure }: Outcome) {
  if (failure) {
    for (const { seq, type, ...rest } of failure.world.receipts) {
      console.log(seq, type, JSON.stringify(rest).slice(0, 200));
    }
    console.log(JSON.stringify(failure.history));
    console.log(`History ${histories + 1} of seed ${seed} broke ${failure.message}`);
    return false;
  }
  for (const name of landmarks) console.log(`${reached[name] ?? 0}`.padStart(7), name);
  const missed = landmarks.filter((name) => !reached[name]);
  const took = `${Math.round(process.uptime())} s`;
  console.log(`Seed ${seed}: ${histories} histories and ${inputs} inputs broke no promise, in ${took}.`);
  if (missed.length > 0) console.log(`None reached ${missed.join(", ")}. Raise --count.`);
  return missed.length === 0;
}

if (!Number.isSafeInteger(seed) || !Number.isSafeInteger(count) || count < 1) {
  console.error("--seed takes a whole number, and --count one above 0.");
  process.exit(2);
}
const passed = values.mutants
  ? checkMutants(seed, count)
  : report(await simulate({ seed, count, shrink: !values["no-shrink"], progress }));
process.exitCode = passed ? 0 : 1;
