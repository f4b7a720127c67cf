import { randomUUID } from "node:crypto";
import { isAbsolute, normalize } from "node:path/posix";
import { Fault } from "../../core/problem.ts";
import type { Computer, Environment, Exit, Process, RunOptions } from "../computer.ts";
import { maxRefusalLength, maxRefusals, parseRefusals } from "../egress.ts";
import { FullDisk } from "../full-disk.ts";
import { type Execd, exchange, maxInlineBytes, type ScriptExit, type ScriptOptions } from "./execd.ts";
import { RemoteProcess } from "./remote-process.ts";
import { blocked, haltScript, noRoom, readScript, roomScript, runScript, writeScript } from "./scripts.ts";
import type { Sandbox, Server } from "./server.ts";
import { refusalsPath } from "./witness.ts";

/** How long one of Factory's own scripts may take. The agent can freeze them, as they run beside it. */
const scriptMs = 120_000;

export class RemoteComputer implements Computer {
  readonly name: string;
  readonly gatewayUrl: string;
  readonly #server: Server;
  readonly #id: string;
  readonly #execd: Execd;
  readonly #processes = new Map<string, RemoteProcess>();

  constructor(server: Server, sandbox: Sandbox, name: string, gatewayUrl: string) {
    this.name = name;
    this.gatewayUrl = gatewayUrl;
    this.#server = server;
    this.#id = sandbox.id;
    this.#execd = server.execd(sandbox);
  }

  async run(command: string, { env, timeoutMs, signal }: RunOptions = {}): Promise<Exit> {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => stop.abort(), timeoutMs);
    try {
      const { code, stdout } = await this.#execd.asAgent(runScript, {
        env: { ...env, FACTORY_COMMAND: command },
        stop: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
      });
      signal?.throwIfAborted();
      const exit = { code, output: Buffer.from(stdout, "base64").toString() };
      if (code !== 0) await this.#refuseFullDisk(exit);
      return exit;
    } finally {
      clearTimeout(timer);
    }
  }

  async start(name: string, command: string, env: Environment = {}): Promise<Process> {
    const process = this.attach(name);
    await process.start(command, env);
    return process;
  }

  attach(name: string): RemoteProcess {
    return this.#processes.getOrInsertComputed(name, () => new RemoteProcess(this.#execd, name));
  }

  /** As many as fit travel with the command that writes them, which saves a round trip. The rest are uploaded first. */
  async write(files: Readonly<Record<string, string | Uint8Array>>): Promise<void> {
    const paths = Object.keys(files).map(checkedPath);
    const env: Record<string, string> = { COUNT: `${paths.length}` };
    const uploads: Promise<void>[] = [];
    let room = maxInlineBytes;
    for (const [index, content] of Object.values(files).entries()) {
      env[`TO_${index}`] = paths[index] ?? "";
      if (Buffer.byteLength(content) <= room) {
        room -= Buffer.byteLength(content);
        env[`BYTES_${index}`] = Buffer.from(content).toString("base64");
      } else {
        const from = `${exchange}/${randomUUID()}`;
        env[`FROM_${index}`] = from;
        uploads.push(this.#execd.upload(from, content));
      }
    }
    await Promise.all(uploads);
    const { code, stdout } = await this.#script("write files", writeScript, { env });
    if (code !== blocked) return;
    await this.#refuseFullDisk({ code, output: "" });
    throw new Fault("computer_path_blocked", paths[Number(stdout)]);
  }

  async read(path: string, maxBytes: number): Promise<Uint8Array | undefined> {
    const env = { FILE: checkedPath(path), MAX_BYTES: `${maxBytes}` };
    const { code, stdout } = await this.#script("read a file", readScript, { env, maxLength: 2 * maxBytes + 4096 });
    return code === blocked ? undefined : Buffer.from(stdout, "base64").subarray(0, maxBytes);
  }

  async refusedHosts(): Promise<string[]> {
    const record = await this.#execd.download(refusalsPath, `0-${maxRefusals * maxRefusalLength}`);
    return parseRefusals(record.toString());
  }

  async halt(): Promise<void> {
    await this.#script("end its processes", haltScript, {}).catch(this.#execd.ifGone(undefined));
  }

  release(): Promise<void> {
    return this.#server.remove(this.#id);
  }

  async #refuseFullDisk(failure: Exit): Promise<void> {
    const asking = this.#execd.asAgent(roomScript, { stop: AbortSignal.timeout(scriptMs) });
    const exit = await asking.catch(this.#execd.ifGone(undefined));
    if (exit?.code === noRoom) throw new FullDisk(this.name, failure);
  }

  async #script(purpose: string, script: string, options: ScriptOptions): Promise<ScriptExit> {
    const exit = await this.#execd.asAgent(script, { ...options, stop: AbortSignal.timeout(scriptMs) });
    if (exit.code === 0 || exit.code === blocked) return exit;
    throw new Error(`The computer ${this.name} could not ${purpose} (exit code ${exit.code}): ${exit.stderr}`);
  }
}

function checkedPath(path: string): string {
  if (!isAbsolute(path)) throw new RangeError(`${path} is not one of the computer's files: give an absolute path.`);
  return normalize(path);
}
