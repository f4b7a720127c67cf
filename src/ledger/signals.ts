import { EventEmitter, on } from "node:events";
import type { Redis } from "ioredis";

export const changesChannel = "factory:changes";

/** Tells a running job or command, in any process, that its target has new receipts. The receipts say what they mean. */
export class Signals {
  readonly #targets = new EventEmitter().setMaxListeners(0);

  /** For a worker. The connection must be used for nothing else. */
  static async listen(subscriber: Redis): Promise<Signals> {
    await subscriber.subscribe(changesChannel);
    return new Signals(subscriber);
  }

  /** For a command. Redis does not count those who subscribe by pattern, so it is not taken for a worker. */
  static async overhear(subscriber: Redis): Promise<Signals> {
    await subscriber.psubscribe(changesChannel);
    return new Signals(subscriber);
  }

  private constructor(subscriber: Redis) {
    const targets = this.#targets;
    subscriber.on("message", (_channel, target) => targets.emit(target));
    subscriber.on("pmessage", (_pattern, _channel, target) => targets.emit(target));
    // Whatever was published while the connection was down is lost, so everyone looks again.
    subscriber.on("ready", () => {
      for (const target of targets.eventNames()) targets.emit(target);
    });
  }

  /** Returns the function that ends the watch. */
  watch(target: string, listener: () => void): () => void {
    this.#targets.on(target, listener);
    return () => this.#targets.off(target, listener);
  }

  /** Yields at once, and again after each signal. */
  async *changes(target: string): AsyncGenerator<void> {
    const signals = on(this.#targets, target);
    try {
      do yield;
      while (await signals.next());
    } finally {
      await signals.return?.();
    }
  }
}

export async function workerListens(redis: Redis): Promise<boolean> {
  const [, listeners] = await redis.pubsub("NUMSUB", changesChannel);
  return Number(listeners) > 0;
}
