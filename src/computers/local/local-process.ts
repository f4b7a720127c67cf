import { constants, openSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { Socket } from "node:net";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { type Environment, tailBytes } from "../computer.ts";
import { LineProcess } from "../line-process.ts";
import { checkedName } from "../name.ts";
import { changes } from "./changes.ts";
import { openEntry, pathOf, readRange, withFile } from "./files.ts";
import { ifMissing } from "./if-missing.ts";
import { inside, type Layout } from "./layout.ts";
import type { Sandbox } from "./sandbox.ts";
import { isAlive } from "./sandbox-id.ts";

const chunkBytes = 256 * 1024;

/** A detached process. All that is known of it is in files, so any worker can attach to it. */
export class LocalProcess extends LineProcess {
  readonly #layout: Layout;
  readonly #name: string;
  readonly #streams: string;
  readonly #record: string;

  constructor(layout: Layout, name: string) {
    super();
    this.#layout = layout;
    this.#name = checkedName(name);
    this.#streams = `${inside.streams}/${name}`;
    this.#record = join(layout.running, name);
  }

  async start(sandbox: Sandbox, command: string, env: Environment): Promise<void> {
    if (await this.#isRunning()) throw new Error(`The computer is already running a process named ${this.#name}.`);
    const job = await sandbox.jobs.launch({ command, env, streams: this.#streams });
    writeFileSync(this.#record, sandbox.id);
    void job.ended.then(() => {
      // The record of a dead sandbox already means "ended", and may by now be its successor's.
      if (isAlive(sandbox.id)) rmSync(this.#record, { force: true });
    });
  }

  async errors(): Promise<string> {
    const tail = await withFile(this.#layout, `${this.#streams}.err`, (file, size) =>
      readRange(file, Math.max(0, size - tailBytes), tailBytes),
    );
    return tail?.toString() ?? "";
  }

  protected async *output(offset: number, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    let position = offset;
    for await (const _ of changes(this.#watched(), signal)) {
      // Asked before reading, so that its last words are not missed.
      const running = await this.#isRunning();
      while (!signal.aborted) {
        const chunk = await this.#outputAt(position);
        if (!chunk?.length) break;
        position += chunk.length;
        yield chunk;
      }
      if (!running) return;
    }
  }

  #outputAt(position: number): Promise<Uint8Array | undefined> {
    return withFile(this.#layout, `${this.#streams}.out`, async (file, size) =>
      size > position ? readRange(file, position, Math.min(size - position, chunkBytes)) : undefined,
    );
  }

  protected async write(text: string): Promise<void> {
    const stdin = await this.#openStdin();
    const written = new AbortController();
    try {
      // A child that inherited the FIFO can hold it open, unread, after the process has ended.
      await Promise.race([finished(stdin.end(text)), this.#failOnceEnded(written.signal)]);
    } finally {
      written.abort();
      stdin.destroy();
    }
  }

  async #openStdin(): Promise<Socket> {
    const { O_NONBLOCK, O_WRONLY } = constants;
    const fifo = (await this.#isRunning()) && (await openEntry(this.#layout, `${this.#streams}.in`, O_WRONLY));
    if (!fifo) throw this.#endedError();
    try {
      if (!(await fifo.stat()).isFIFO()) throw this.#endedError();
      // A socket waits for room in the FIFO without holding a thread, and needs a descriptor of its own.
      return new Socket({ fd: openSync(pathOf(fifo), O_WRONLY | O_NONBLOCK), readable: false });
    } finally {
      await fifo.close();
    }
  }

  async #failOnceEnded(signal: AbortSignal): Promise<void> {
    for await (const _ of changes(this.#watched(), signal)) {
      if (!(await this.#isRunning())) throw this.#endedError();
    }
  }

  async #isRunning(): Promise<boolean> {
    return isAlive(await readFile(this.#record, "utf8").catch(ifMissing("")));
  }

  #watched(): string[] {
    return [this.#layout.streams, this.#layout.running, this.#layout.sandboxes];
  }

  #endedError(): Error {
    return new Error(`The process ${this.#name} has ended, or no longer reads its input.`);
  }
}
