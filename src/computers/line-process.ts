import type { Line, Process } from "./computer.ts";
import { splitLines } from "./split-lines.ts";

/** Makes whole lines of a process's two streams of bytes, which each kind of computer reaches in its own way. */
export abstract class LineProcess implements Process {
  #lastSend: Promise<unknown> = Promise.resolve();

  /** A long line takes several writes, so each waits for the one before. */
  send(line: string): Promise<void> {
    const sent = this.#lastSend.then(() => this.write(`${line}\n`));
    this.#lastSend = sent.catch(() => {});
    return sent;
  }

  async *lines(offset: number, signal: AbortSignal): AsyncGenerator<Line> {
    for await (const line of splitLines(this.output(offset, signal), offset)) {
      if (signal.aborted) return;
      yield line;
    }
  }

  abstract errors(): Promise<string>;
  protected abstract write(text: string): Promise<void>;
  protected abstract output(offset: number, signal: AbortSignal): AsyncIterable<Uint8Array>;
}
