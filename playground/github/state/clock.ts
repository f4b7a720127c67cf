/** GitHub's own time. Move it back to backdate an event, or forward to expire tokens and rate limits. */
export class Clock {
  offsetMs = 0;

  now(): number {
    return Date.now() + this.offsetMs;
  }

  timestamp(): string {
    return timestamp(this.now());
  }
}

/** GitHub tells the time in whole seconds. */
export function timestamp(time: number | string): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}
