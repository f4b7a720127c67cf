import type { Artifacts } from "../../src/artifacts/artifacts.ts";
import type { Attempt } from "../../src/core/state.ts";
import { Live } from "../../src/ledger/live.ts";
import { jsonLine } from "../output.ts";
import { printable } from "../table.ts";
import type { Desk, Format } from "./desk.ts";

/** Prints each piece of attempts' output once, with a heading whenever the speaker changes. */
export class Tail {
  /** Whether an attempt that spent tokens has no log. */
  hasGaps = false;
  readonly #desk: Desk;
  readonly #json: boolean;
  readonly #live: Live;
  readonly #artifacts: Artifacts;
  readonly #cursors = new Map<string, string>();
  readonly #finished = new Set<string>();
  #speaker: string | undefined;

  constructor(desk: Desk, artifacts: Artifacts, { json = false }: Format) {
    this.#desk = desk;
    this.#json = json;
    this.#live = new Live(desk.redis);
    this.#artifacts = artifacts;
  }

  get isEmpty(): boolean {
    return this.#speaker === undefined;
  }

  /** Prints what is new. False if nobody reads any more. */
  async catchUp(attempt: Attempt): Promise<boolean> {
    const { id, task, base, ending } = attempt;
    if (!base || this.#finished.has(id)) return true;
    if (ending) this.#finished.add(id);
    const text = await this.#unread(attempt);
    if (!text) return true;

    const heading = this.#speaker === id ? "" : `${this.isEmpty ? "" : "\n"}==> ${id}, task ${task} <==\n`;
    this.#speaker = id;
    return this.#desk.write(this.#json ? jsonLine({ attempt: id, task, text }) : printable(heading + text));
  }

  /** One that was begun from the live stream is finished from it, since the stored log would repeat it. */
  async #unread({ id, ending, usage }: Attempt): Promise<string> {
    const cursor = this.#cursors.get(id);
    const wantsStored = ending && !cursor;
    const stored = wantsStored && (await this.#artifacts.load(id, "agent.log"));
    if (stored) return new TextDecoder().decode(stored);

    const pieces = await this.#live.since(id, cursor);
    const last = pieces.at(-1);
    if (last) this.#cursors.set(id, last.cursor);
    if (wantsStored && (last || usage.output > 0)) {
      this.hasGaps ||= !last;
      const shown = last ? " Its end, from Redis, is shown." : "";
      this.#desk.warn(
        `The log of ${id} is not in the artifact store. It may be on another host, or past its retention.${shown}`,
      );
    }
    return pieces.map(({ text }) => text).join("");
  }
}
