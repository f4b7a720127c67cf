import type { Worker } from "bullmq";

type Pausable = Pick<Worker, "pause" | "resume" | "closing">;

/**
 * One limit across several queues, which BullMQ counts apart. While it is reached they are all paused, so that their
 * jobs go to workers with room.
 */
export class Room {
  readonly #most: number;
  readonly #workers: Pausable[] = [];
  #taken = 0;

  constructor(most: number) {
    this.#most = most;
  }

  share(workers: Pausable[]): void {
    if (workers.length > 1) this.#workers.push(...workers);
  }

  /** False for a job that was being fetched as the room filled. It must be put back, and is not fetched here again. */
  enter(): boolean {
    if (this.#taken === this.#most) return false;
    if (++this.#taken === this.#most) for (const worker of this.#workers) void worker.pause(true);
    return true;
  }

  leave(): void {
    // Afterwards, since a worker that is resumed just as its loop ends stays stopped.
    if (this.#taken-- === this.#most) setImmediate(() => this.#reopen());
  }

  #reopen(): void {
    if (this.#taken === this.#most) return;
    for (const worker of this.#workers) if (!worker.closing) void worker.resume();
  }
}
