/** The agent sits out a wait this short, which keeps its conversation. A longer one parks the task. */
export const longestPauseMs: number = 30_000;

/** How long a rate limit that names no reset parks a task. */
export const rateLimitMs: number = 60_000;

const units: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const part = /(\d{1,9}(?:\.\d{1,9})?) ?(ms|[smhd])/gi;
const advice = /(?:try again|retry) (?:in|after) ((?:\d[\d.]{0,18} ?[a-z]{1,12} ?){1,4})/i;

/** Milliseconds, from such as `6m0s`, `250ms` or `20 seconds`. */
export function readDuration(text: string): number | undefined {
  const parts = [...text.replace(/milliseconds?/i, "ms").matchAll(part)];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (units[unit.toLowerCase()] ?? 0), 0);
}

/** The wait that a provider's error message asks for, in milliseconds. */
export function advisedWait(message: string): number | undefined {
  return readDuration(advice.exec(message)?.[1] ?? "");
}

/** When a wait ends. No provider's window is longer than a month. */
export function endOfWait(ms: number): number {
  return Date.now() + Math.ceil(Math.min(Math.max(ms, 1000), 31 * 86_400_000));
}
