/** The small choices within one move. They all follow from one number, so that fast-check can replay and shrink them. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  below(bound: number) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % bound;
  }

  oneIn(odds: number) {
    return this.below(odds) === 0;
  }

  /** Undefined only for an empty list. */
  any<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length || 1)];
  }

  pick<T>(first: T, ...rest: T[]): T {
    return this.any([first, ...rest]) as T;
  }
}
