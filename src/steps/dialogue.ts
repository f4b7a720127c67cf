import { randomUUID } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import type { AgentEvent, Conversation } from "../agents/agent.ts";
import { visibleSteer } from "../agents/packet.ts";
import type { Steer } from "../core/state.ts";
import type { Bookmark } from "../ledger/fleet.ts";
import { render } from "../text/render.ts";
import type { Services } from "./services.ts";
import { Transcript } from "./transcript.ts";

const logName = "agent.log";
/** The transcript up to the start of the agent's latest process, whose own output tells the rest. */
const earlierLogName = "earlier.log";

/** An attempt's conversation as the host knows it. It outlives the agent's processes, and the workers that hold it. */
export class Dialogue {
  readonly target: string;
  readonly attempt: string;
  readonly bookmark: Bookmark;
  readonly transcript: Transcript = new Transcript();
  readonly #services: Services;

  constructor(services: Services, target: string, attempt: string, bookmark: Bookmark) {
    this.#services = services;
    this.target = target;
    this.attempt = attempt;
    this.bookmark = bookmark;
  }

  /** Whether it is certain what the agent has been told. */
  get isSettled(): boolean {
    return this.bookmark.said.every(({ heard }) => heard);
  }

  mark(changes: Partial<Bookmark> = {}): Promise<void> {
    return this.#services.fleet.mark(this.attempt, Object.assign(this.bookmark, changes));
  }

  /** Says something with the steers that this process has not been sent. With neither, it says nothing. */
  async say(conversation: Conversation, steers: Steer[], preface?: string): Promise<void> {
    const { said } = this.bookmark;
    const fresh = steers.filter(({ id }) => !said.some((message) => message.steers.includes(id)));
    const directions = fresh.map((steer) => render({ template: "steer-v1", values: visibleSteer(steer) }));
    const text = [preface, ...directions].filter(Boolean).join("\n\n");
    if (!text) return;
    const message = { id: randomUUID(), text, steers: fresh.map(({ id }) => id), heard: false };
    said.push(message);
    try {
      await this.mark();
      await conversation.say(message);
    } catch (error) {
      said.splice(said.indexOf(message), 1);
      throw error;
    }
  }

  /** Takes in what an event adds, and gives the text that people may read of it. Safe to repeat for one that is heard. */
  async note(event: AgentEvent): Promise<string | undefined> {
    if (event.type === "heard") await this.#heard(event.id);
    if (event.type !== "output") return undefined;
    // A colour inside a secret would hide it from the redactor.
    const text = stripVTControlCharacters(event.text);
    this.transcript.add(text);
    return text;
  }

  /** `replays` says whether the output of the agent's latest process is going to be read again. */
  async loadTranscript(replays: boolean): Promise<void> {
    const stored = await this.#services.artifacts.load(this.attempt, replays ? earlierLogName : logName);
    if (stored?.length) this.transcript.add(new TextDecoder().decode(stored));
  }

  saveTranscript(): Promise<void> {
    return this.#services.artifacts.save(this.attempt, logName, this.transcript.toString());
  }

  /** Comes before a new process of the agent's, whose output replaces the last one's. */
  async turnPage(gatewayUrl: string, session: string | undefined): Promise<void> {
    const earlier = this.transcript.toString();
    if (earlier) await this.#services.artifacts.save(this.attempt, earlierLogName, earlier);
    await this.mark({ gatewayUrl, session, said: [] });
  }

  async #heard(id: string): Promise<void> {
    const message = this.bookmark.said.find((one) => one.id === id);
    if (!message || message.heard) return;
    for (const steer of message.steers) {
      await this.#services.ledger.apply(this.target, { type: "steer.deliver", attempt: this.attempt, steer });
    }
    message.heard = true;
    await this.mark();
  }
}
