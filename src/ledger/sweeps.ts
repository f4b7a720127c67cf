import type { Redis } from "ioredis";
import type { Place } from "../core/address.ts";

export interface Installation {
  id: number;
  installed: (Omit<Place, "number" | "url"> & { archived: boolean })[];
}

/** Where the App was installed, when GitHub was last asked. */
interface Roster {
  listedAt: number;
  installations: Installation[];
}

/** How far the App's log of deliveries has been read, by GitHub's clock. */
interface DeliveryMark {
  readUntil: number;
  /** A reading that was cut short: the page to go on with, and the time of the delivery that it began at. */
  backlog?: { cursor: string | undefined; newest: number };
}

/** GitHub sends nothing again that is older. */
export const redeliverableMs = 3 * 86_400_000;

const rosterKey = "factory:sweeps:roster";
const deliveriesKey = "factory:sweeps:deliveries";
const webhookKey = (guid: string): string => `factory:sweeps:webhook:${guid}`;

/** What one sweep leaves for the next. To lose any of it costs only requests. */
export class Sweeps {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  roster(): Promise<Roster> {
    return this.#read(rosterKey, { listedAt: 0, installations: [] });
  }

  async saveRoster(roster: Roster): Promise<void> {
    await this.#redis.set(rosterKey, JSON.stringify(roster));
  }

  deliveries(): Promise<DeliveryMark> {
    return this.#read(deliveriesKey, { readUntil: 0 });
  }

  async saveDeliveries(mark: DeliveryMark): Promise<void> {
    await this.#redis.set(deliveriesKey, JSON.stringify(mark));
  }

  /** False once the webhook has been taken, has had its tries, or has been asked for on account of this delivery. */
  async mayRedeliver(guid: string, delivery: string, mostTries: number): Promise<boolean> {
    const [taken, asked, tries] = await this.#redis.hmget(webhookKey(guid), "taken", delivery, "tries");
    return !taken && !asked && Number(tries) < mostTries;
  }

  /** A request that fails spends a try, and is made again by the next sweep. */
  async redelivering(guid: string, delivery: string, ask: () => Promise<void>): Promise<void> {
    await this.#count(guid, "tries");
    await ask();
    await this.#count(guid, delivery);
  }

  noteTaken(guid: string): Promise<void> {
    return this.#count(guid, "taken");
  }

  async #count(guid: string, field: string): Promise<void> {
    await this.#redis.multi().hincrby(webhookKey(guid), field, 1).pexpire(webhookKey(guid), redeliverableMs).exec();
  }

  async #read<T>(key: string, otherwise: T): Promise<T> {
    const text = await this.#redis.get(key);
    return text ? JSON.parse(text) : otherwise;
  }
}
