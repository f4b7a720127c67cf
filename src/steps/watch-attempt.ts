import { AsyncResource } from "node:async_hooks";
import type { Steer } from "../core/state.ts";
import { unheard } from "../core/steers.ts";
import type { Services } from "./services.ts";

interface Orders {
  stop(): void;
  /** May be called again for one steer, until its delivery is recorded. */
  steer(steer: Steer): Promise<void>;
}

/** Passes on what a live attempt's new receipts mean, whichever process wrote them. */
export class AttemptWatch {
  readonly #services: Services;
  readonly #ids: { target: string; attempt: string };
  readonly #orders: Orders;
  readonly end: () => void;

  constructor(services: Services, ids: { target: string; attempt: string }, orders: Orders) {
    this.#services = services;
    this.#ids = ids;
    this.#orders = orders;
    // Bound, so that an order is passed on under the job's lease.
    this.end = services.signals.watch(
      ids.target,
      AsyncResource.bind(() => this.look()),
    );
    this.look();
  }

  look(): void {
    this.#look().catch((err) =>
      this.#services.log.warn({ err, ...this.#ids }, "Could not pass an order to an attempt"),
    );
  }

  async #look(): Promise<void> {
    const target = await this.#services.ledger.read(this.#ids.target);
    const attempt = target?.attempts[this.#ids.attempt];
    if (!target || !attempt || attempt.cancelled || attempt.ending) return this.#orders.stop();
    for (const steer of unheard(target, attempt)) await this.#orders.steer(steer);
  }
}
