import type { Computer } from "../computers/computer.ts";
import type { Dialogue } from "./dialogue.ts";
import { storeWork } from "./hand-over.ts";
import type { Services } from "./services.ts";

const everyMs = 60_000;

/** Stores an attempt's transcript and work as they grow, so that a host or a computer takes little with it. */
export class Checkpoints {
  readonly #services: Services;
  readonly #dialogue: Dialogue;
  readonly #base: string | undefined;
  readonly #timer = setInterval(() => this.take(), everyMs);
  #taking: Promise<void> | undefined;
  #entries = 0;
  #tree: string | undefined;

  /** Without a base, its files are not work. */
  constructor(services: Services, dialogue: Dialogue, base: string | undefined) {
    this.#services = services;
    this.#dialogue = dialogue;
    this.#base = base;
  }

  /** Never rejects: the agent can change a file while it is read, and the next one may do better. */
  take(): Promise<void> {
    this.#taking ??= this.#store()
      .catch((err) => this.#services.log.info({ err, attempt: this.#dialogue.attempt }, "Skipped a checkpoint"))
      .finally(() => {
        this.#taking = undefined;
      });
    return this.#taking;
  }

  /** Waits for one that is under way, so that it cannot replace later work. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#taking;
  }

  async #store(): Promise<void> {
    const { attempt, transcript } = this.#dialogue;
    const { entries } = transcript;
    if (entries === this.#entries) return;
    await this.#dialogue.saveTranscript();
    const computer = this.#base && (await this.#services.computers.open(attempt));
    if (computer && this.#base) await this.#storeWork(computer, this.#base);
    this.#entries = entries;
  }

  async #storeWork(computer: Computer, base: string): Promise<void> {
    try {
      this.#tree = (await storeWork(this.#services, computer, base, this.#tree)).tree;
    } finally {
      await computer.run("rm -rf /tmp/factory-candidate-*", { timeoutMs: everyMs });
    }
  }
}
