import { EventEmitter } from "node:events";
import type { Redis } from "ioredis";

export const changesChannel = "factory:changes";

/** Tells a running job, in any process, that its target has new receipts. The receipts say what they mean. */
export class Signals {
  readonly #targets = new EventEmitter().setMaxListeners(0);

  /** The connection must be used for nothing else. */
  static async listen(subscriber: Redis): Promise<Signals> {
    const signals = new Signals();
    const targets = signals.#targets;
    subscriber.on("message", (_, target) => targets.emit(target));
    await subscriber.subscribe(changesChannel);
    // Whatever was published while the connection was down is lost, so everyone looks again.
    subscriber.on("ready", () => {
      for (const target of targets.eventNames()) targets.emit(target);
    });
    return signals;
  }

  /** Returns the function that ends the watch. */
  watch(target: string, listener: () => void): () => void {
    this.#targets.on(target, listener);
    return () => this.#targets.off(target, listener);
  }
}
