import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "./if-missing.ts";
import type { Layout } from "./layout.ts";
import type { Sandbox } from "./sandbox.ts";
import { endSandbox, isAlive } from "./sandbox-id.ts";

/** This worker's sandboxes: at most one for each computer, started when a command needs it. */
export class Sandboxes {
  readonly #latest = new Map<string, Promise<Sandbox | undefined>>();
  readonly #start: (layout: Layout) => Promise<Sandbox>;

  constructor(start: (layout: Layout) => Promise<Sandbox>) {
    this.#start = start;
  }

  of(layout: Layout): Promise<Sandbox> {
    return this.#inTurn(layout, async (last) => {
      if (last && !last.jobs.over && isAlive(last.id)) return last;
      if (last) await endSandbox(last.id);
      return this.#startRecorded(layout);
    });
  }

  /** Ends the computer's sandboxes, whichever workers started them. */
  async halt(layout: Layout): Promise<void> {
    await this.#inTurn(layout, async (last) => {
      if (last) await endSandbox(last.id);
      for (const id of await readdir(layout.sandboxes).catch(ifMissing([]))) {
        await endSandbox(id);
        await rm(join(layout.sandboxes, id), { force: true });
      }
      return undefined;
    });
  }

  async close(): Promise<void> {
    const sandboxes = await Promise.all(this.#latest.values());
    await Promise.all(sandboxes.map((sandbox) => sandbox && endSandbox(sandbox.id)));
  }

  async #startRecorded(layout: Layout): Promise<Sandbox> {
    const sandbox = await this.#start(layout);
    try {
      await writeFile(join(layout.sandboxes, sandbox.id), "");
      return sandbox;
    } catch (error) {
      await endSandbox(sandbox.id);
      throw error;
    }
  }

  /** Starts and halts take turns, so that two commands share a sandbox and a halt misses none that is starting. */
  #inTurn<T extends Sandbox | undefined>(layout: Layout, change: (last?: Sandbox) => Promise<T>): Promise<T> {
    const changed = Promise.resolve(this.#latest.get(layout.root)).then(change);
    const latest = changed.catch(() => undefined);
    this.#latest.set(layout.root, latest);
    void latest.then((sandbox) => {
      if (!sandbox && this.#latest.get(layout.root) === latest) this.#latest.delete(layout.root);
    });
    return changed;
  }
}
