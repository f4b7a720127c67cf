/** GitHub tells the time in whole seconds, so a time that is compared with its own must be one too. */
export function wholeSecond(ms: number): number {
  return ms - (ms % 1000);
}
