import pLimit, { type LimitFunction } from "p-limit";

/** A start that takes longer is waiting for the network or for `setup`, and must hold up no other. */
const longestMs = 750;

export interface Turn {
  begin(): Promise<void>;
  /** Safe to repeat, and to call on one that never began. */
  end(): void;
}

/**
 * Lets only so many agents start at once. Starts that share the cores are all as late as the last one would be, and
 * their agents then end in a crowd as well.
 */
export class Turns {
  readonly #limit: LimitFunction;
  readonly #longestMs: number;

  constructor(atOnce: number, ms: number = longestMs) {
    this.#limit = pLimit(atOnce);
    this.#longestMs = ms;
  }

  turn(): Turn {
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    const hold = (begun: () => void): Promise<void> => {
      setTimeout(end, this.#longestMs).unref();
      begun();
      return ended;
    };
    return { begin: () => new Promise((begun) => this.#limit(hold, begun)), end: () => end() };
  }
}
