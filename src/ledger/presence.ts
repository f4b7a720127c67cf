import type { Logger } from "pino";
import { type Fleet, heartbeatMs, type WorkerRecord } from "./fleet.ts";

type Description = Pick<WorkerRecord, "id" | "name" | "version" | "labels" | "agents" | "capacity">;

/** Keeps this worker's record fresh: with each heartbeat, and whenever its state or its load changes. */
export class Presence {
  readonly #fleet: Fleet;
  readonly #description: Description;
  readonly #cached: () => Promise<number[]>;
  readonly #log: Logger;
  readonly #startedAt = Date.now();
  readonly #heartbeat = setInterval(() => this.#report(), heartbeatMs);
  #state: WorkerRecord["state"] = "working";
  #busy = 0;

  constructor(fleet: Fleet, description: Description, cached: () => Promise<number[]>, log: Logger) {
    this.#fleet = fleet;
    this.#description = description;
    this.#cached = cached;
    this.#log = log;
  }

  get busy(): number {
    return this.#busy;
  }

  become(state: WorkerRecord["state"]): Promise<void> {
    this.#state = state;
    if (state === "offline") clearInterval(this.#heartbeat);
    return this.#report();
  }

  async busyWith(attempt: () => Promise<void>): Promise<void> {
    this.#busy++;
    void this.#report();
    try {
      await attempt();
    } finally {
      this.#busy--;
      void this.#report();
    }
  }

  async #report(): Promise<void> {
    try {
      const repositories = await this.#cached();
      const now = { busy: this.#busy, state: this.#state, startedAt: this.#startedAt, seenAt: Date.now() };
      await this.#fleet.beat({ ...this.#description, repositories, ...now });
    } catch (err) {
      this.#log.debug({ err }, "Could not send a heartbeat");
    }
  }
}
