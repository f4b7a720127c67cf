import type { AgentEvent, Message } from "./agent.ts";

/** What has been said to an agent, and what of that it has yet to hear. */
export class Inbox {
  readonly #said: Set<string>;
  readonly #unheard: Set<string>;

  /** `said` is what another worker sent. */
  constructor(said: readonly Message[] = []) {
    this.#said = new Set(said.map(({ id }) => id));
    this.#unheard = new Set(this.#said);
  }

  get isEmpty(): boolean {
    return this.#unheard.size === 0;
  }

  /** Sends each id once, since an agent would deliver it twice. One that could not be sent may be said again. */
  async post(message: Message, send: (message: Message) => Promise<void>): Promise<void> {
    if (this.#said.has(message.id)) return;
    this.#said.add(message.id);
    this.#unheard.add(message.id);
    try {
      await send(message);
    } catch (error) {
      this.#said.delete(message.id);
      this.#unheard.delete(message.id);
      throw error;
    }
  }

  hear(id: string): AgentEvent[] {
    return this.#unheard.delete(id) ? [{ type: "heard", id }] : [];
  }
}
