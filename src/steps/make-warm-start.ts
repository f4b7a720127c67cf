import type { Computer, ComputerSpec, Computers, Environment, Exit } from "../computers/computer.ts";
import type { Outfit } from "../core/outfit.ts";
import { Fault } from "../core/problem.ts";
import { logOf, verdictOf } from "../core/proof.ts";
import { standsAlone } from "../core/warm-start.ts";
import { equip } from "./equip.ts";
import { type Conditions, runRecipe } from "./run-recipe.ts";
import { examineScript, installedPath, readPath, sealScript, undoScript, watchScript } from "./warm-start-script.ts";

interface Order {
  key: string;
  /** At the head of the base branch. */
  spec: ComputerSpec;
  installs: string[];
  outfit: Outfit;
  /** The files that hold the computer's pass. */
  secrets: string[];
  large: boolean;
  conditions: Conditions;
}

const maxReadBytes = 1024 * 1024;

/** Runs the installs in a computer that nothing else has run in, and keeps it. */
export async function makeWarmStart(computers: Computers, order: Order): Promise<void> {
  const { key, spec, installs, secrets, large, conditions } = order;
  const computer = await computers.create(spec);
  try {
    if (installs.length > 0) await install(computer, order);
    await demand(computer, sealScript, conditions, { SECRETS: secrets.join(" "), LARGE: large ? "1" : "" });
    await computers.warmStarts?.keep(spec.name, key);
  } finally {
    await computer.release();
  }
}

async function install(computer: Computer, { installs, outfit, conditions }: Order): Promise<void> {
  const equipped = await equip(computer, outfit);
  await demand(computer, watchScript, conditions);
  const trial = await runRecipe(equipped, { setup: installs, checks: [] }, conditions);
  if (verdictOf(trial) === "failed") throw new Fault("setup_failed", logOf(trial, "failed"));
  // Nothing that an install left running may write after this.
  await computer.halt();

  if (await canStay(computer, installs, conditions))
    await computer.write({ [installedPath]: JSON.stringify(installs) });
  else await demand(computer, undoScript, conditions);
}

async function canStay(computer: Computer, installs: string[], conditions: Conditions): Promise<boolean> {
  if ((await run(computer, examineScript, conditions)).code !== 0) return false;
  const read = await computer.read(readPath, maxReadBytes);
  if (!read || read.length === maxReadBytes) return false;
  return standsAlone(installs, Buffer.from(read).toString().split("\0").slice(0, -1));
}

async function demand(computer: Computer, script: string, conditions: Conditions, env?: Environment): Promise<void> {
  const { code, output } = await run(computer, script, conditions, env);
  if (code !== 0) throw new Error(`A warm start's script failed: ${output.slice(-2000)}`);
}

/** Other tasks are waiting, so nothing that an install left can make this last for ever. */
function run(computer: Computer, script: string, { signal, minutes }: Conditions, env?: Environment): Promise<Exit> {
  return computer.run(script, { env, signal, timeoutMs: minutes * 60_000 });
}
