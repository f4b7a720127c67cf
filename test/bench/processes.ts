import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

/** Well within the life of the benchmark's commands, so that none ends by itself in time to pass. */
const patienceMs = 10_000;

/** The ids of the processes, in any sandbox, that have exactly one of these arguments. */
export function processesWith(...wanted: string[]): string[] {
  return readdirSync("/proc").filter((id) => /^\d+$/.test(id) && argumentsOf(id).some((one) => wanted.includes(one)));
}

export function anyExists(ids: string[]): boolean {
  return ids.some((id) => existsSync(`/proc/${id}`));
}

/** Only a parent is told of a process's start or end, so this polls. Gives the time at which the condition held. */
export async function poll(what: string, everyMs: number, condition: () => unknown): Promise<number> {
  const deadline = performance.now() + patienceMs;
  while (!condition()) {
    if (performance.now() > deadline) throw new Error(`Waited ${patienceMs} ms for ${what}.`);
    await setTimeout(everyMs);
  }
  return performance.now();
}

function argumentsOf(id: string): string[] {
  try {
    return readFileSync(`/proc/${id}/cmdline`, "utf8").split("\0");
  } catch {
    return [];
  }
}
