import type { Computer } from "../computers/computer.ts";
import type { Attempt, Target } from "../core/state.ts";

/** An attempt that is about to start. */
export interface Outset {
  target: Target;
  attempt: Attempt;
  computer: Computer;
  /** Its gateway token. */
  token: string;
}

/** Something that goes into the packet beside the task. */
export interface Supply {
  /** By their paths in the computer. */
  files?: Record<string, string | Uint8Array>;
  /** A section of the prompt. */
  guidance?: string;
}
