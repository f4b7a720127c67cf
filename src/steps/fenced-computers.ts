import type { Computer, Computers, Process, WarmStarts } from "../computers/computer.ts";
import { confirmLease } from "../ledger/lease.ts";

/** The same computers, which a job can change only while it is still this worker's. Reading harms no successor. */
export function fencedComputers(computers: Computers): Computers {
  async function open(name: string): Promise<Computer | undefined> {
    const computer = await computers.open(name);
    return computer && fence(computer);
  }
  const warmStarts = computers.warmStarts && fenceWarmStarts(computers.warmStarts);
  return { ...computers, open, warmStarts, create: (spec) => leased(() => computers.create(spec)).then(fence) };
}

function fenceWarmStarts(warmStarts: WarmStarts): WarmStarts {
  return {
    keep: (name, key) => leased(() => warmStarts.keep(name, key)),
    list: () => warmStarts.list(),
    drop: (keys) => warmStarts.drop(keys),
  };
}

function fence(computer: Computer): Computer {
  return {
    name: computer.name,
    gatewayUrl: computer.gatewayUrl,
    run: (command, options) => leased(() => computer.run(command, options)),
    start: (name, command, env) => leased(() => computer.start(name, command, env)).then(fenceProcess),
    attach: (name) => fenceProcess(computer.attach(name)),
    write: (files) => leased(() => computer.write(files)),
    read: (path, maxBytes) => computer.read(path, maxBytes),
    refusedHosts: () => computer.refusedHosts(),
    halt: () => leased(() => computer.halt()),
    release: () => leased(() => computer.release()),
  };
}

function fenceProcess(process: Process): Process {
  return {
    send: (line) => leased(() => process.send(line)),
    lines: (offset, signal) => process.lines(offset, signal),
    errors: () => process.errors(),
  };
}

async function leased<T>(effect: () => Promise<T>): Promise<T> {
  await confirmLease();
  return effect();
}
