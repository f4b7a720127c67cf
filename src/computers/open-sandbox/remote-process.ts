import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { type Environment, tailBytes } from "../computer.ts";
import { LineProcess } from "../line-process.ts";
import { checkedName } from "../name.ts";
import { type Execd, exchange, maxInlineBytes } from "./execd.ts";
import { sendScript, startScript } from "./scripts.ts";

/** One start of a process: what its files are named after, and execd's id for its command. */
interface Life {
  key: string;
  command: string;
}

const downloadBytes = 4 * 1024 * 1024;

/** execd cannot wait for output. It is asked often just after some, and less often the longer there is none. */
const pollMs = { least: 10, most: 200 };
const askAfterLifeMs = 200;
/** Sandboxes outlive a restart of their server, so a reader waits this long for it. */
const outageMs = 60_000;

/** A detached process. All that is known of it is in the sandbox, so any worker can attach to it. */
export class RemoteProcess extends LineProcess {
  readonly #execd: Execd;
  readonly #name: string;
  readonly #record: string;
  #life: Life | undefined;
  #lastNews = Date.now();

  constructor(execd: Execd, name: string) {
    super();
    this.#execd = execd;
    this.#name = checkedName(name);
    this.#record = `${exchange}/${name}.process`;
  }

  async start(command: string, env: Environment): Promise<void> {
    const execd = this.#execd;
    const key = randomUUID();
    const { input, output, errors } = streamsOf(key);
    const [taken] = await Promise.all([
      this.#readRecord().then((last) => last && execd.isRunning(last.command)),
      execd.upload(output, "", "agent writes"),
      execd.upload(errors, "", "agent writes"),
    ]);
    if (taken) throw new Error(`The computer is already running a process named ${this.#name}.`);

    const wiring = { FACTORY_COMMAND: command, FACTORY_IN: input, FACTORY_OUT: output, FACTORY_ERR: errors };
    this.#life = { key, command: await execd.inBackground(startScript, { ...env, ...wiring }) };
    await execd.upload(this.#record, `${key} ${this.#life.command}`);
  }

  async errors(): Promise<string> {
    const life = await this.#knownLife();
    return life ? (await this.#execd.download(streamsOf(life.key).errors, `-${tailBytes}`)).toString() : "";
  }

  protected async *output(offset: number, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    const life = await this.#knownLife();
    if (!life) return;
    let position = offset;
    let ended = false;
    let askedAt = Date.now();
    while (!signal.aborted) {
      const range = `${position}-${position + downloadBytes - 1}`;
      const chunk = await patiently(() => this.#execd.download(streamsOf(life.key).output, range), signal);
      if (chunk?.length) {
        this.#lastNews = Date.now();
        position += chunk.length;
        yield chunk;
      } else if (ended) {
        return;
      } else if (Date.now() - askedAt > askAfterLifeMs) {
        ended = !(await patiently(() => this.#execd.isRunning(life.command), signal));
        askedAt = Date.now();
      } else {
        await pause(Math.max(pollMs.least, Math.min(pollMs.most, (Date.now() - this.#lastNews) / 20)), signal);
      }
    }
  }

  /** By a command, because an upload to a FIFO that nobody reads could never be called off. */
  protected async write(text: string): Promise<void> {
    const bytes = Buffer.from(text);
    const life = await this.#knownLife();
    if (!life) throw this.#endedError();
    const stop = new AbortController();
    void this.#untilEnded(life, stop.signal).then(() => stop.abort());
    try {
      for (let start = 0; start < bytes.length; start += maxInlineBytes) {
        const env = { FIFO: streamsOf(life.key).input, BYTES: bytes.toString("base64", start, start + maxInlineBytes) };
        const { code } = await this.#execd.asAgent(sendScript, { env, stop: stop.signal });
        if (code !== 0) throw this.#endedError();
      }
      this.#lastNews = Date.now();
    } finally {
      stop.abort();
    }
  }

  async #untilEnded({ command }: Life, signal: AbortSignal): Promise<void> {
    do await pause(askAfterLifeMs, signal);
    while (!signal.aborted && (await this.#execd.isRunning(command).catch(() => true)));
  }

  async #knownLife(): Promise<Life | undefined> {
    this.#life ??= await this.#readRecord();
    return this.#life;
  }

  async #readRecord(): Promise<Life | undefined> {
    const [key, command] = (await this.#execd.download(this.#record, "0-")).toString().split(" ");
    return key && command ? { key, command } : undefined;
  }

  #endedError(): Error {
    return new Error(`The process ${this.#name} has ended, or no longer reads its input.`);
  }
}

function streamsOf(key: string): { input: string; output: string; errors: string } {
  return { input: `/dev/shm/.input-${key}`, output: `${exchange}/${key}.out`, errors: `${exchange}/${key}.err` };
}

/** Tries again through an outage. Undefined on the signal. */
async function patiently<T>(ask: () => Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  const deadline = Date.now() + outageMs;
  while (!signal.aborted) {
    try {
      return await ask();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(pollMs.most, signal);
    }
  }
  return undefined;
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => {});
}
