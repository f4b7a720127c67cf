import { randomUUID } from "node:crypto";
import type { Reply, Step } from "./steps.ts";

export interface Cue {
  /** Goes into the reply's item, so that a later request shows whether the reply arrived. */
  id: string;
  pauses: Array<() => Promise<unknown>>;
  reply: Reply;
}

/** One conversation's way through its steps. */
export class Script {
  #cues: Cue[] = [];

  constructor(steps: readonly Step[]) {
    let pauses: Cue["pauses"] = [];
    for (const step of steps) {
      if (step.kind === "pause") {
        pauses.push(step.wait);
        continue;
      }
      this.#cues.push({ id: randomUUID(), pauses, reply: step });
      pauses = [];
    }
    if (pauses.length > 0)
      throw new Error("A script cannot end with think() or until(): add the step that they delay.");
  }

  /** The first reply that the history lacks. So a request that is retried, or cut off by a steer, skips nothing. */
  next(history: string): Cue | undefined {
    const lastArrived = this.#cues.findLastIndex((cue) => history.includes(cue.id));
    this.#cues = this.#cues.slice(lastArrived + 1);
    const [cue, ...rest] = this.#cues;
    // A refusal leaves no mark in the history.
    if (cue?.reply.kind === "refusal" && rest.length > 0) this.#cues = rest;
    return cue;
  }
}
