import type { Scenery } from "../../playground/scenery.ts";

/** Milliseconds, by the name of what took them. */
export type Sample = Record<string, number>;

/** One row of the report. */
export interface Figure {
  name: string;
  /** In milliseconds, or in multiples of bare Codex's start. */
  target?: { ms: number } | { times: number };
}

export interface Measurement {
  figures: Figure[];
  /** Runs once, and leaves nothing running that would slow the next measurement. */
  take(scenery: Scenery): Promise<Sample>;
}
