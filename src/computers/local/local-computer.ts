import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Computer, Environment, Exit, Process, RunOptions } from "../computer.ts";
import { FullDisk } from "../full-disk.ts";
import { readFile, writeFile } from "./files.ts";
import { removeFolder } from "./folder.ts";
import { inside, type Layout } from "./layout.ts";
import { LocalProcess } from "./local-process.ts";
import { seenFrom } from "./overlay.ts";
import { readRefusals } from "./refusals.ts";
import type { Sandboxes } from "./sandboxes.ts";
import { watchDisk } from "./watch-disk.ts";

export class LocalComputer implements Computer {
  readonly name: string;
  readonly gatewayUrl: string = `http://127.0.0.1:${inside.gatewayPort}`;
  readonly #layout: Layout;
  readonly #sandboxes: Sandboxes;
  readonly #processes = new Map<string, LocalProcess>();

  constructor(layout: Layout, sandboxes: Sandboxes) {
    this.name = basename(layout.root);
    this.#layout = layout;
    this.#sandboxes = sandboxes;
  }

  async run(command: string, { env = {}, timeoutMs, signal }: RunOptions = {}): Promise<Exit> {
    const { jobs } = await this.#sandboxes.of(this.#layout);
    signal?.throwIfAborted();
    const job = await jobs.launch({ command, env });

    const timer = timeoutMs === undefined ? undefined : setTimeout(job.kill, timeoutMs);
    signal?.addEventListener("abort", job.kill);
    if (signal?.aborted) job.kill();
    const { result: exit, wasFull } = await watchDisk(this.#layout.root, job.ended);
    clearTimeout(timer);
    signal?.removeEventListener("abort", job.kill);

    signal?.throwIfAborted();
    if (exit.code !== 0 && wasFull) throw new FullDisk(this.name, exit);
    return exit;
  }

  async start(name: string, command: string, env: Environment = {}): Promise<Process> {
    const process = this.attach(name);
    await process.start(await this.#sandboxes.of(this.#layout), command, env);
    return process;
  }

  attach(name: string): LocalProcess {
    return this.#processes.getOrInsertComputed(name, () => new LocalProcess(this.#layout, name));
  }

  async write(files: Readonly<Record<string, string | Uint8Array>>): Promise<void> {
    const layout = await this.#reachable();
    for (const [path, content] of Object.entries(files)) await writeFile(layout, path, content);
  }

  async read(path: string, maxBytes: number): Promise<Uint8Array | undefined> {
    return readFile(await this.#reachable(), path, maxBytes);
  }

  refusedHosts(): Promise<string[]> {
    return readRefusals(this.#layout.refusals);
  }

  halt(): Promise<void> {
    return this.#sandboxes.halt(this.#layout);
  }

  release(): Promise<void> {
    return removeFolder(this.#layout, () => this.halt());
  }

  /** A layered computer's files are whole only in its sandbox. */
  async #reachable(): Promise<Layout> {
    if (!existsSync(this.#layout.ticket)) return this.#layout;
    return seenFrom((await this.#sandboxes.of(this.#layout)).id, this.#layout);
  }
}
