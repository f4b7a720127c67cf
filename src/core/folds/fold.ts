import type { FactType, Receipt } from "../receipt.ts";
import type { Target } from "../state.ts";

/** For each kind of receipt, the parts of the state that it changes. */
export type Folds = { [T in FactType]: (target: Target, receipt: Receipt<T>) => Partial<Target> };

export function amend<T>(
  record: Record<string, T>,
  key: string | number,
  change: Partial<T>,
  blank?: T,
): Record<string, T> {
  const before = record[key] ?? blank;
  if (!before) throw new Error(`A receipt names ${key}, which no earlier receipt made`);
  return { ...record, [key]: { ...before, ...change } };
}

export function amendAll<T>(record: Record<string, T>, change: (value: T) => Partial<T>): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, { ...value, ...change(value) }]));
}
