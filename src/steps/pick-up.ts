import type { Agent } from "../agents/agent.ts";
import { type Form, readAnswer } from "../agents/answer.ts";
import { pack } from "../agents/luggage.ts";
import type { Computer } from "../computers/computer.ts";
import type { Attempt, Ending } from "../core/state.ts";
import type { Dialogue } from "./dialogue.ts";
import { storeWork } from "./hand-over.ts";
import { leaseMs } from "./renewing.ts";
import { keepSuperseded } from "./rescue.ts";
import type { Services } from "./services.ts";
import type { Turn } from "./turns.ts";

/** Where an earlier worker left an attempt. With nothing, a fresh conversation is needed. */
export interface Left {
  /** The result that the agent has already given. */
  ending?: Ending;
  /** The computer that has its conversation. */
  computer?: Computer;
  /** Whether the agent is still at work there, with a token and a gateway that serve it. */
  live?: boolean;
  /** Its conversation, out of a computer that this worker could not use. */
  luggage?: Uint8Array;
}

export interface Sitting {
  agent: Agent;
  form: Form;
  dialogue: Dialogue;
  /** False for a probe, whose files are not work. */
  delivers: boolean;
  letGo: AbortSignal;
  /** Lasts from the making of the computer until the agent has started. */
  turn: Turn;
}

/** Finds how far an attempt has come. An agent that cannot simply be followed is halted, and loses its token. */
export async function pickUp(services: Services, attempt: Attempt, sitting: Sitting): Promise<Left> {
  const { computers, config, grants } = services;
  const { dialogue } = sitting;
  const { session, gatewayUrl } = dialogue.bookmark;
  if (!attempt.base) return {};
  const computer = await computers.open(attempt.id);
  await dialogue.loadTranscript(Boolean(computer));

  // A message that may or may not have been sent is settled by the output of an agent that has ended.
  const follows = config.OPEN_SANDBOX_URL && session && gatewayUrl === computer?.gatewayUrl && dialogue.isSettled;
  if (follows && !attempt.cancelled && (await grants.renew(attempt.id, leaseMs))) return { computer, live: true };

  await silence(services, attempt.id);
  const ending = computer && (await replay(computer, sitting));
  if (ending) return { ending };
  if (computer && (!gatewayUrl || hostOf(gatewayUrl) === hostOf(computer.gatewayUrl)))
    return session ? { computer } : {};
  const luggage = computer && (await vacate(services, computer, attempt.base, sitting));
  if (session && luggage) return { luggage };
  await dialogue.mark({ session: undefined });
  return {};
}

/** A computer's network admits only the gateway of the worker that made it, so one with another gateway moves house. */
async function vacate(
  services: Services,
  computer: Computer,
  base: string,
  { agent, delivers }: Sitting,
): Promise<Uint8Array | undefined> {
  const work = delivers ? await storeWork(services, computer, base) : undefined;
  // Edits inside submodules cannot move with it.
  if (work?.strays) await keepSuperseded(services, computer, base);
  const luggage = await pack(computer, agent);
  await computer.release();
  return luggage;
}

function hostOf(url: string): string {
  return new URL(url).hostname;
}

/** The token goes first: while it lives, the next worker takes the agent to be at work. */
export async function silence({ grants, computers }: Services, attempt: string): Promise<void> {
  await grants.revoke(attempt);
  await (await computers.open(attempt))?.halt();
}

/** Reads all that the agent's last process wrote. A failure there may be the outage's doing, so only a result counts. */
async function replay(computer: Computer, { agent, form, dialogue, letGo }: Sitting): Promise<Ending | undefined> {
  const { session = "", said } = dialogue.bookmark;
  for await (const event of agent.attach(computer, { session, said, resultSchema: form.schema, signal: letGo })
    .events) {
    await dialogue.note(event);
    const answer = event.type === "answered" && readAnswer(event.text, form);
    if (answer && "ending" in answer) return answer.ending;
  }
  letGo.throwIfAborted();
  return undefined;
}
