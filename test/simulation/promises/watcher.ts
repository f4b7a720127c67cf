import type { Input } from "../../../src/core/input.ts";
import type { Receipt } from "../../../src/core/receipt.ts";
import type { Attempt, Target } from "../../../src/core/state.ts";
import type { Surface } from "../../../src/core/surface.ts";
import type { Commit } from "../git.ts";

/** Watches over one promise. It judges what Factory does by what is true in the world, and asks no rule of the core. */
export interface Watcher {
  /** The core has accepted an input. */
  heard?(input: Input, receipts: Receipt[]): void;
  /** The core has allowed an effect, and the job is about to make it. */
  prompted?(target: Target, attempt: Attempt): void;
  pushing?(commits: Commit[]): void;
  writing?(surface: Surface): void;
  acting?(key: string): void;
  /** After every step of every job. */
  stepped?(): void;
  /** Once the faults have ended and nothing is left to do. */
  rested?(): void;
}

export function broken(promise: number, how: string): never {
  throw new Error(`promise ${promise}: ${how}`);
}
