import type { Deployment } from "./deployment.ts";

export type Size = "small" | "large";

/** One round's values, by the name of their figure. */
export type Sample = Record<string, number>;

/** A figure's median with GitHub answering at once. Without a size, it is that of the row. */
export type Median = (figure: string, size?: Size) => number;

/** One row of the report for each size. */
export interface Figure {
  name: string;
  /** The default is milliseconds. */
  unit?: string;
  /** The figure, taken in the same rounds, that this one is divided by. */
  baseline?: string;
  targets?: Partial<Record<Size, Target>>;
}

export interface Target {
  says: string;
  holds(value: number, median: Median): boolean;
}

export interface Measurement {
  /** What each size is, in a few words. */
  inputs: Record<Size, string>;
  figures: Figure[];
  /** Odd, so that a median is a value that was measured. */
  rounds: number;
  /** Whether a first round comes before them, to fill the caches. It is reported apart. */
  warmsUp?: boolean;
  settings?: Record<string, string>;
  /** Sets up one size on a fresh Factory, and gives one round. That leaves nothing running to slow the next. */
  prepare(deployment: Deployment, size: Size): Promise<() => Promise<Sample>>;
}

export function atMost(most: number, unit = "ms"): Target {
  return { says: `${most} ${unit}`, holds: (value) => value <= most };
}

export function within(times: number, baseline: string): Target {
  return { says: `${times} ×`, holds: (value, median) => value <= times * median(baseline) };
}
