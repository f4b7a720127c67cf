import type { AgentEvent } from "../agents/agent.ts";
import type { Config } from "../config/config.ts";
import type { ProblemCode } from "../core/problem.ts";

/** An attempt's three limits: on its start, on its silence, and on its whole length. */
export class Timers {
  readonly #stallMs: number;
  readonly #expire: (code: ProblemCode) => void;
  readonly #whole: NodeJS.Timeout;
  #silence: NodeJS.Timeout | undefined;
  #commands = 0;

  constructor(config: Config, expire: (code: ProblemCode) => void, spentMs = 0) {
    this.#stallMs = config.FACTORY_STALL_SECONDS * 1000;
    this.#expire = expire;
    this.#whole = setTimeout(expire, Math.max(0, config.FACTORY_ATTEMPT_SECONDS * 1000 - spentMs), "attempt_timed_out");
    this.#silence = setTimeout(expire, config.FACTORY_START_SECONDS * 1000, "agent_start_timed_out");
  }

  /** Every event is a sign of life, and so is a running command, however long it prints nothing. */
  note(event: AgentEvent): void {
    if (event.type === "alive") this.#commands = event.commands;
    clearTimeout(this.#silence);
    this.#silence = this.#commands > 0 ? undefined : setTimeout(this.#expire, this.#stallMs, "agent_stalled");
  }

  stop(): void {
    clearTimeout(this.#whole);
    clearTimeout(this.#silence);
  }
}
