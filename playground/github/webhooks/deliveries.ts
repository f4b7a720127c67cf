import { createHmac, randomUUID } from "node:crypto";
import type { Hub } from "../hub.ts";

export interface Delivery {
  /** The `X-GitHub-Delivery` header, which a replay keeps. */
  id: string;
  event: string;
  action: string | undefined;
  payload: Record<string, unknown>;
  /** One status for each time that it was sent, with 0 for no answer. Empty while it is held or lost. */
  answers: number[];
}

/** One sending of a webhook, as the App's log of deliveries shows it. */
export interface Try {
  id: bigint;
  delivery: Delivery;
  at: number;
  status: number;
  redelivery: boolean;
}

/** GitHub's ids are past what a number can hold exactly. */
const firstId = 2n ** 61n + 1n;

const patienceMs = 10_000;

export class Deliveries {
  /** Every webhook so far, lost and held ones too. */
  readonly all: Delivery[] = [];
  readonly held: Delivery[] = [];
  /** Oldest first. A lost webhook was never sent, so it is not here. */
  readonly log: Try[] = [];
  url: string | undefined;
  readonly #hub: Pick<Hub, "app" | "faults" | "events">;
  readonly #inFlight = new Set<Promise<void>>();
  readonly #closing = new AbortController();

  constructor(hub: Pick<Hub, "app" | "faults" | "events">) {
    this.#hub = hub;
  }

  send(event: string, payload: { action?: string } & Record<string, unknown>): void {
    const delivery = { id: randomUUID(), event, action: payload.action, payload, answers: [] };
    this.all.push(delivery);

    const fate = this.#hub.faults.forWebhook(event, payload.action);
    if (fate === "hold") this.held.push(delivery);
    if (fate === "hold" || fate === "lose") return;
    void this.replay(delivery);
    if (fate === "repeat") void this.replay(delivery);
  }

  /** Sends it once more, whatever the faults say, and resolves when it is answered. */
  replay(delivery: Delivery): Promise<void> {
    if (!this.url) return Promise.resolve();
    const flight = this.#post(this.url, delivery).finally(() => this.#inFlight.delete(flight));
    this.#inFlight.add(flight);
    return flight;
  }

  /** Sends the held webhooks one after another, in the order that `arrange` puts them in. */
  async release(arrange: (held: Delivery[]) => Delivery[] = (held) => held): Promise<void> {
    for (const delivery of arrange(this.held.splice(0))) await this.replay(delivery);
  }

  async idle(): Promise<void> {
    while (this.#inFlight.size > 0) await Promise.all(this.#inFlight);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.idle();
  }

  async #post(url: string, delivery: Delivery): Promise<void> {
    const body = JSON.stringify(delivery.payload);
    const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(patienceMs)]);
    const headers = this.#headers(delivery, body);
    this.#hub.events.emit("delivery", delivery);
    const at = Date.now();
    let status = 0;
    try {
      const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
      await response.arrayBuffer();
      status = response.status;
    } catch {
      // No answer.
    }
    const redelivery = delivery.answers.push(status) > 1;
    this.log.push({ id: firstId + BigInt(this.log.length), delivery, at, status, redelivery });
  }

  #headers(delivery: Delivery, body: string): Record<string, string> {
    const { id, webhookSecret } = this.#hub.app;
    return {
      "content-type": "application/json",
      "user-agent": "GitHub-Hookshot/stand-in",
      "x-github-event": delivery.event,
      "x-github-delivery": delivery.id,
      "x-github-hook-id": String(id),
      "x-github-hook-installation-target-id": String(id),
      "x-github-hook-installation-target-type": "integration",
      "x-hub-signature-256": `sha256=${createHmac("sha256", webhookSecret).update(body).digest("hex")}`,
    };
  }
}
