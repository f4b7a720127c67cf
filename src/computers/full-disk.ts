import { Outage } from "../core/problem.ts";
import type { Exit } from "./computer.ts";

/** With less, a disk counts as full. A command that ran out of room often frees a little as it ends. */
export const leastRoom = { bytes: 32 * 1024 * 1024, files: 100 } as const;

/**
 * A command failed, and that says nothing of the code that it ran. This is no `Fault`, so its job is retried up to the
 * cap. Only the file system's own figures show it: a command can print anything, and on a full disk prints nothing.
 */
export class FullDisk extends Outage {
  readonly exit: Exit;

  constructor(computer: string, exit: Exit) {
    super("computer_disk_full", computer);
    this.exit = exit;
  }
}
