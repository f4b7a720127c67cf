import type { AgentEvent, Conversation } from "../agents/agent.ts";
import type { Form } from "../agents/answer.ts";
import type { Ending } from "../core/state.ts";
import { converse } from "./converse.ts";
import type { Dialogue } from "./dialogue.ts";
import type { Services } from "./services.ts";
import { Timers } from "./timers.ts";
import { AttemptWatch } from "./watch-attempt.ts";

const measureEveryMs = 30_000;

export interface Watched {
  form: Form;
  dialogue: Dialogue;
  /** Fires when the worker must let go of the attempt, which does not end it. */
  letGo: AbortSignal;
  start(signal: AbortSignal): Promise<Conversation>;
}

/** Holds a conversation under its timers and its writers' orders, until one of them or the agent ends it. */
export async function attend(services: Services, { form, dialogue, letGo, start }: Watched): Promise<Ending> {
  const { ledger, config, grants, live, secrets, log } = services;
  const { target, attempt, bookmark } = dialogue;
  const ended = new AbortController();
  const endAs = (ending: Ending): void => ended.abort(ending);
  // Only time under a worker counts, so an outage uses up none.
  const beganAt = Date.now() - bookmark.spentMs;
  let steerable: Conversation | undefined;
  let measured = false;

  async function measure(): Promise<void> {
    measured = true;
    await dialogue.mark({ spentMs: Date.now() - beganAt });
    await ledger.apply(target, { type: "attempt.measure", attempt, usage: await grants.used(attempt) });
  }
  // By the clock, since a long command brings no event.
  const meter = setInterval(() => measure().catch((err) => log.warn({ err, attempt })), measureEveryMs);

  const timers = new Timers(config, (code) => endAs({ kind: "failed", problem: { code } }), bookmark.spentMs);
  const watch = new AttemptWatch(
    services,
    { target, attempt },
    { stop: () => endAs({ kind: "aborted" }), steer: async (steer) => steerable && dialogue.say(steerable, [steer]) },
  );

  async function note(event: AgentEvent): Promise<void> {
    timers.note(event);
    const text = await dialogue.note(event);
    if (text !== undefined) live.add(attempt, secrets.redact(text)).catch((err) => log.debug({ err, attempt }));
    if (event.type === "used" && !measured) await measure();
  }

  try {
    const conversation = await start(AbortSignal.any([letGo, ended.signal]));
    await dialogue.mark({ session: conversation.session });
    steerable = conversation;
    watch.look();
    const noted: Conversation = { ...conversation, say: ({ text }) => dialogue.say(conversation, [], text) };
    const ending = await converse(noted, form, note);
    if (ending) return ending;
    throw letGo.reason;
  } catch (error) {
    if (ended.signal.aborted) return ended.signal.reason;
    throw error;
  } finally {
    // A steer from now on goes into the next prompt.
    steerable = undefined;
    watch.end();
    timers.stop();
    clearInterval(meter);
    bookmark.spentMs = Date.now() - beganAt;
  }
}
