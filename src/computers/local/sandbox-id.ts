import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

// A sandbox's id is the pid and start time of its first process. Any worker on the host can tell from it whether the
// sandbox still lives, and cannot mistake a later process with the same pid for it.

/** Undefined if the process has ended. */
export function sandboxId(pid: number): string | undefined {
  try {
    const [state, ...fields] = statusOf(pid);
    return state === "Z" ? undefined : `${pid}-${fields[18]}`;
  } catch {
    return undefined;
  }
}

function statusOf(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** The bwrap that made the sandbox, and stays outside it. */
export function parentOf(id: string): number {
  return Number(statusOf(Number.parseInt(id, 10))[1]);
}

export function isAlive(id: string): boolean {
  return sandboxId(Number.parseInt(id, 10)) === id;
}

/** The kernel ends every other process in the sandbox before it lets the first one go. */
export async function endSandbox(id: string): Promise<void> {
  try {
    if (isAlive(id)) process.kill(Number.parseInt(id, 10), "SIGKILL");
  } catch (error) {
    if (isAlive(id)) throw error;
  }
  // Only a parent is told of an exit, and this may be another worker's sandbox.
  while (isAlive(id)) await setTimeout(2);
}
