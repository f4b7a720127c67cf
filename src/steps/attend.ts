import { stripVTControlCharacters } from "node:util";
import type { AgentEvent, Conversation } from "../agents/agent.ts";
import type { Form } from "../agents/answer.ts";
import { visibleSteer } from "../agents/packet.ts";
import type { Ending } from "../core/state.ts";
import { render } from "../text/render.ts";
import { converse } from "./converse.ts";
import type { Services } from "./services.ts";
import { Timers } from "./timers.ts";
import type { Transcript } from "./transcript.ts";
import { AttemptWatch } from "./watch-attempt.ts";

const measureEveryMs = 30_000;

export interface Watched {
  target: string;
  attempt: string;
  form: Form;
  transcript: Transcript;
  /** Fires when the worker must let go of the attempt, which does not end it. */
  letGo: AbortSignal;
  start(signal: AbortSignal): Promise<Conversation>;
}

/** Holds a conversation under its timers and its writers' orders, until one of them or the agent ends it. */
export async function attend(
  services: Services,
  { target, attempt, form, transcript, letGo, start }: Watched,
): Promise<Ending> {
  const { ledger, config, grants, live, secrets, log } = services;
  const ended = new AbortController();
  const endAs = (ending: Ending): void => ended.abort(ending);
  let conversation: Conversation | undefined;
  let measured = false;

  async function measure(): Promise<void> {
    measured = true;
    await ledger.apply(target, { type: "attempt.measure", attempt, usage: await grants.used(attempt) });
  }
  // By the clock, since a long command brings no event.
  const meter = setInterval(() => measure().catch((err) => log.warn({ err, attempt })), measureEveryMs);

  const timers = new Timers(config, (code) => endAs({ kind: "failed", problem: { code } }));
  const watch = new AttemptWatch(
    services,
    { target, attempt },
    {
      stop: () => endAs({ kind: "aborted" }),
      steer: async (steer) =>
        conversation?.say({ id: `${steer.id}`, text: render({ template: "steer-v1", values: visibleSteer(steer) }) }),
    },
  );

  async function note(event: AgentEvent): Promise<void> {
    timers.note(event);
    if (event.type === "output") {
      // A colour inside a secret would hide it from the redactor.
      const text = stripVTControlCharacters(event.text);
      transcript.add(text);
      live.add(attempt, secrets.redact(text)).catch((err) => log.debug({ err, attempt }));
    }
    if (event.type === "heard" && Number(event.id)) {
      await ledger.apply(target, { type: "steer.deliver", attempt, steer: Number(event.id) });
    }
    if (event.type === "used" && !measured) await measure();
  }

  try {
    conversation = await start(AbortSignal.any([letGo, ended.signal]));
    watch.look();
    const ending = await converse(conversation, form, note);
    if (ending) return ending;
    throw letGo.reason;
  } catch (error) {
    if (ended.signal.aborted) return ended.signal.reason;
    throw error;
  } finally {
    // A steer from now on goes into the next prompt.
    conversation = undefined;
    watch.end();
    timers.stop();
    clearInterval(meter);
  }
}
