import { setTimeout } from "node:timers/promises";
import type { ExecdCommands, ExecdHealth, RunCommandOpts, SandboxFiles } from "@alibaba-group/opensandbox";
import { type Environment, places } from "../computer.ts";
import { ifStatus, statusOf } from "./status-of.ts";

export const agentId = 1000;

/**
 * execd moves files as root and follows links, so it moves them only here. The folder is root's: the agent may be let
 * write in a file, but cannot put a link or a FIFO in its place.
 */
export const exchange = "/run/factory";

/** In base64, this still fits one environment variable. */
export const maxInlineBytes = 90 * 1024;

/** execd wants a mode's octal digits as a decimal number. */
const modes = { "agent reads": 644, "agent writes": 666 } as const;

const readyMs = 30_000;
const pingEveryMs = 10;

interface Adapters {
  commands: ExecdCommands;
  files: SandboxFiles;
  health: ExecdHealth;
}

export interface ScriptOptions {
  env?: Environment;
  /** Sends SIGTERM to the script's process group, and SIGKILL after three seconds. */
  stop?: AbortSignal;
  /** The script is given up once it has printed more characters than this. */
  maxLength?: number;
}

export interface ScriptExit {
  /** Null if it was killed, or its sandbox went away. */
  code: number | null;
  /** execd drops line endings and mends bad UTF-8, so scripts print base64 where bytes matter. */
  stdout: string;
  stderr: string;
}

/** The daemon in one sandbox. It logs scripts, so anything that varies travels in their environment. */
export class Execd {
  readonly #adapters: Adapters;
  readonly #agentEnv: Environment;
  readonly #hasDied: () => Promise<boolean>;

  constructor(adapters: Adapters, agentEnv: Environment, hasDied: () => Promise<boolean>) {
    this.#adapters = adapters;
    this.#agentEnv = agentEnv;
    this.#hasDied = hasDied;
  }

  async ready(): Promise<void> {
    const deadline = Date.now() + readyMs;
    for (;;) {
      try {
        await this.#adapters.health.ping();
        return;
      } catch (cause) {
        if (Date.now() > deadline) throw new Error("The computer's execd did not start", { cause });
        await setTimeout(pingEveryMs);
      }
    }
  }

  /** Only while the agent has no process, and for a script that trusts none of the agent's files. */
  asRoot(script: string, envs: Environment = {}): Promise<ScriptExit> {
    return this.#execute(script, { workingDirectory: "/", envs }, {});
  }

  asAgent(script: string, options: ScriptOptions = {}): Promise<ScriptExit> {
    return this.#execute(script, this.#agent(options.env), options);
  }

  /** Starts a script as the agent, and gives the id by which to ask after it. */
  async inBackground(script: string, env: Environment): Promise<string> {
    const { id, error } = await this.#adapters.commands.run(script, { ...this.#agent(env), background: true });
    if (!id || error) throw new Error(`The computer could not start a command: ${error?.value}`);
    return id;
  }

  async isRunning(id: string): Promise<boolean> {
    const status = await this.#adapters.commands.getCommandStatus(id).catch(this.ifGone(undefined));
    return status?.running ?? false;
  }

  upload(
    path: string,
    data: string | Uint8Array | AsyncIterable<Uint8Array>,
    access: keyof typeof modes = "agent reads",
  ): Promise<void> {
    return this.#adapters.files.writeFiles([{ path, data, mode: modes[access] }]);
  }

  /** Empty if the range is past the file's end, or if the file or its sandbox is gone. */
  async download(path: string, range: string): Promise<Buffer> {
    const reading = this.#adapters.files.readBytes(path, { range: `bytes=${range}` });
    const nothing = new Uint8Array();
    return Buffer.from(await reading.catch(ifStatus([416], nothing)).catch(this.ifGone(nothing)));
  }

  /**
   * A `catch` handler that answers with `fallback` if what was asked for is gone, or the whole sandbox. For one that
   * has died but is not yet removed, the server's proxy answers 409, as for a paused one, or an error of its own.
   */
  ifGone<T>(fallback: T): (error: unknown) => Promise<T> {
    return async (error) => {
      const status = statusOf(error) ?? 0;
      const mayHaveDied = status === 409 || status >= 500;
      if (status === 404 || (mayHaveDied && (await this.#hasDied()))) return fallback;
      throw error;
    };
  }

  #agent(env: Environment = {}): RunCommandOpts {
    // Commands inherit execd's environment, and the agent has no use even for the hash of its token.
    const envs = { ...this.#agentEnv, ...env, EXECD_ACCESS_TOKEN: "" };
    return { uid: agentId, gid: agentId, workingDirectory: places.workspace, envs };
  }

  async #execute(script: string, how: RunCommandOpts, options: ScriptOptions): Promise<ScriptExit> {
    const { stop, maxLength = 1024 * 1024 } = options;
    const output = { stdout: "", stderr: "" };
    const over = new AbortController();
    try {
      for await (const { type, text = "", error } of this.#adapters.commands.runStream(script, how)) {
        if (type === "execution_complete") return { code: 0, ...output };
        if (type === "error") return { code: exitCode(String(error?.evalue)), ...output };
        if (type === "init" && stop) this.#interruptOn(stop, text, over.signal);
        if (type === "stdout" || type === "stderr") output[type] += `${text}\n`;
        if (output.stdout.length + output.stderr.length > maxLength) throw new Error("A script printed too much");
      }
      return { code: null, ...output };
    } finally {
      over.abort();
    }
  }

  #interruptOn(stop: AbortSignal, id: string, over: AbortSignal): void {
    // execd refuses to interrupt a command that has just ended, and its stream then ends by itself.
    const interrupt = (): void => void this.#adapters.commands.interrupt(id).catch(() => {});
    if (stop.aborted) interrupt();
    else stop.addEventListener("abort", interrupt, { signal: over });
  }
}

/** execd gives the exit code, or -1 for a signal, or the reason why the command did not start. */
function exitCode(value: string): number | null {
  if (value === "-1") return null;
  if (/^\d+$/.test(value)) return Number(value);
  throw new Error(`The computer could not start a command: ${value}`);
}
