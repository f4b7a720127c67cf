import { type Computer, type Computers, tailBytes } from "../src/computers/computer.ts";
import { FullDisk } from "../src/computers/full-disk.ts";
import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { existingApp } from "./existing-app.ts";
import { openComputers } from "./open-computers.ts";
import type { Teardown } from "./teardown.ts";

export async function list(config: Config, teardown: Teardown): Promise<void> {
  const computers = await open(config, teardown);
  for (const name of (await computers.list()).toSorted()) console.log(name);
}

/** Gives the command's exit code. It never halts the computer: closing ends only a sandbox that this process began. */
export async function exec(config: Config, name: string, command: string[], teardown: Teardown): Promise<number> {
  const computer = await find(config, name, teardown);
  const interrupt = new AbortController();
  const running = computer.run(command.map(quote).join(" "), { signal: interrupt.signal }).catch((error) => {
    if (interrupt.signal.aborted) return { code: null, output: "" };
    if (!(error instanceof FullDisk)) throw error;
    // A full disk may be just what the admin came to look at.
    console.error(error.message);
    return error.exit;
  });
  teardown.add(() => {
    interrupt.abort();
    return Promise.allSettled([running]);
  });

  const { code, output } = await running;
  process.stdout.write(output);
  if (Buffer.byteLength(output) >= tailBytes) console.error(`Only the last ${tailBytes / 1024} KiB are shown.`);
  if (code === null) console.error("The command was killed.");
  return code ?? 1;
}

export async function remove(config: Config, name: string, teardown: Teardown): Promise<void> {
  await (await find(config, name, teardown)).release();
  console.log(`Removed ${name}`);
}

async function find(config: Config, name: string, teardown: Teardown): Promise<Computer> {
  const computers = await open(config, teardown);
  const computer = (await computers.list()).includes(name) && (await computers.open(name));
  if (!computer) throw new Fault("computer_not_found", name);
  return computer;
}

async function open(config: Config, teardown: Teardown): Promise<Computers> {
  const { id } = await existingApp(config);
  return openComputers(config, undefined, teardown, `${id}`);
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
