import type { Clock } from "../state/clock.ts";
import { Refusal } from "../state/refusal.ts";

export interface Limits {
  requestsPerHour: number;
  graphqlPointsPerHour: number;
  writesPerMinute: number;
  writesPerHour: number;
}

const githubLimits: Limits = {
  requestsPerHour: 5000,
  graphqlPointsPerHour: 5000,
  writesPerMinute: 80,
  writesPerHour: 500,
};
const minuteMs = 60_000;
const hourMs = 60 * minuteMs;

/** An allowance whose period starts with its first use. */
class Budget {
  readonly limit: number;
  used = 0;
  resetsAt = 0;
  readonly #periodMs: number;
  readonly #clock: Clock;

  constructor(clock: Clock, limit: number, periodMs: number) {
    this.#clock = clock;
    this.limit = limit;
    this.#periodMs = periodMs;
  }

  get remaining(): number {
    return this.limit - this.used;
  }

  allows(cost: number): boolean {
    const now = this.#clock.now();
    if (now >= this.resetsAt) {
      this.used = 0;
      this.resetsAt = now + this.#periodMs;
    }
    return cost <= this.remaining;
  }

  spend(cost: number): boolean {
    if (!this.allows(cost)) {
      this.used = this.limit;
      return false;
    }
    this.used += cost;
    return true;
  }

  secondsToReset(): number {
    return Math.ceil((this.resetsAt - this.#clock.now()) / 1000);
  }

  headers(resource: string): Record<string, string> {
    return {
      "x-ratelimit-limit": String(this.limit),
      "x-ratelimit-remaining": String(this.remaining),
      "x-ratelimit-used": String(this.used),
      "x-ratelimit-reset": String(Math.ceil(this.resetsAt / 1000)),
      "x-ratelimit-resource": resource,
    };
  }
}

/** The installation's allowances. GitHub does not say whether an edit creates content, so here every write does. */
export class RateLimits {
  readonly core: Budget;
  readonly graphql: Budget;
  readonly #writes: Budget[];

  constructor(clock: Clock, changes: Partial<Limits> = {}) {
    const limits = { ...githubLimits, ...changes };
    this.core = new Budget(clock, limits.requestsPerHour, hourMs);
    this.graphql = new Budget(clock, limits.graphqlPointsPerHour, hourMs);
    this.#writes = [
      new Budget(clock, limits.writesPerHour, hourMs),
      new Budget(clock, limits.writesPerMinute, minuteMs),
    ];
  }

  spendWrite(): void {
    const spent = this.#writes.find((budget) => !budget.allows(1));
    if (spent) {
      const message =
        "You have exceeded a secondary rate limit and have been temporarily blocked from content creation.";
      throw new Refusal(403, message, { headers: { "retry-after": String(spent.secondsToReset()) } });
    }
    for (const budget of this.#writes) budget.spend(1);
  }
}
