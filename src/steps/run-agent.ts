import { unpack } from "../agents/luggage.ts";
import { formOf } from "../agents/packet.ts";
import { lacksModelKey } from "../config/config.ts";
import { chooseModel } from "../config/model.ts";
import { probeOf } from "../core/inquiry/inquiry.ts";
import { Later } from "../core/later.ts";
import { limits } from "../core/limits.ts";
import { attemptOf } from "../core/lookup.ts";
import { Fault } from "../core/problem.ts";
import type { Attempt, Ending, Target } from "../core/state.ts";
import { attend } from "./attend.ts";
import { Checkpoints } from "./checkpoints.ts";
import { Dialogue } from "./dialogue.ts";
import { brief, follow, type Seated } from "./open-conversation.ts";
import { type Left, pickUp, type Sitting, silence } from "./pick-up.ts";
import { prepare, type Workplace } from "./prepare.ts";
import { prepareProbe } from "./prepare-probe.ts";
import { leaseMs, renewing } from "./renewing.ts";
import type { Services } from "./services.ts";
import { untilStopped } from "./until-stopped.ts";

/** Takes an attempt from wherever it is to its ending. It then leaves the computer with its files and no process. */
export async function runAgent(
  services: Services,
  target: Target,
  attempt: Attempt,
  letGo: AbortSignal,
): Promise<Ending> {
  const { agents, fleet } = services;
  const dialogue = new Dialogue(services, target.id, attempt.id, await fleet.bookmarkOf(attempt.id));
  const turn = services.starts.turn();
  let worksOn = false;
  try {
    const agent = agents.find(({ name }) => name === attempt.agent);
    if (!agent) throw new Fault("agent_missing", attempt.agent);
    const [form, delivers] = [formOf(target, attempt), !probeOf(target, attempt)];
    return await sit(services, target, attempt, { agent, form, dialogue, delivers, letGo, turn });
  } catch (error) {
    // A rented computer outlives this worker, so its agent works on for the next one.
    worksOn = letGo.aborted && !(error instanceof Fault) && Boolean(services.config.OPEN_SANDBOX_URL);
    return asEnding(error);
  } finally {
    turn.end();
    await leave(services, dialogue, worksOn);
  }
}

function asEnding(error: unknown): Ending {
  if (error instanceof Fault) return { kind: "failed", problem: error.problem };
  throw error;
}

/** Nothing here may throw away an ending that the model has been paid for. */
async function leave(services: Services, dialogue: Dialogue, worksOn: boolean): Promise<void> {
  const { attempt } = dialogue;
  await Promise.allSettled([
    worksOn ? services.grants.renew(attempt, leaseMs) : silence(services, attempt),
    dialogue.transcript.entries > 0 && dialogue.saveTranscript(),
    dialogue.mark(),
  ]);
}

async function sit(services: Services, target: Target, attempt: Attempt, sitting: Sitting): Promise<Ending> {
  const { ledger, config, fleet, grants, log, worker } = services;
  const { dialogue, delivers, form, letGo, turn } = sitting;
  const { id } = attempt;
  const left = await pickUp(services, attempt, sitting);
  if ((await ledger.apply(target.id, { type: "attempt.admit", attempt: id })).refusal) return { kind: "aborted" };
  if (left.ending) return left.ending;
  const planned = dialogue.bookmark.paused || undefined;
  if (!planned && attempt.starts > limits.infrastructureRetries) throw new Fault("infrastructure_failed");
  if (lacksModelKey(config, attempt.agent)) throw new Fault("model_key_missing");
  // A choice that is not allowed is refused before it costs a computer.
  const { model } = chooseModel(config, target.settings, attempt.agent);
  await turn.begin();
  const workplace = await untilStopped(
    services,
    target.id,
    letGo,
    (signal) => workplaceOf(services, target, attempt, left, signal),
    ({ attempts }) => !attempts[id]?.cancelled,
  );
  if (!workplace) return { kind: "aborted" };

  const { base, computer } = workplace;
  if (left.luggage) await unpack(computer, left.luggage);
  const resumed = left.computer || left.luggage ? true : undefined;
  if (!left.live) await dialogue.turnPage(computer.gatewayUrl, resumed && dialogue.bookmark.session);
  await dialogue.mark({ paused: false });
  const start = { attempt: id, base, model, prompt: form.prompt, resumed, planned };
  const started = await ledger.apply(target.id, { type: "attempt.start", ...start });
  if (started.refusal) return { kind: "aborted" };
  // Not sooner: a new computer may be on a newer base, and its diff is right only against the one in that receipt.
  if (delivers) await fleet.hold(id, { worker, handedOver: false });
  const seated = { ...sitting, target: started.target, attempt: attemptOf(started.target, id), workplace };
  const renew = (): Promise<boolean> => grants.renew(id, leaseMs);
  return renewing(log, renew, () => work(services, seated, left));
}

async function workplaceOf(
  services: Services,
  target: Target,
  attempt: Attempt,
  left: Left,
  signal: AbortSignal,
): Promise<Workplace> {
  signal.throwIfAborted();
  const probe = probeOf(target, attempt);
  const { computer, live } = left;
  if (computer && attempt.base && (live || probe)) {
    return { computer, base: attempt.base, footing: "clean", recipe: { setup: [], checks: [] } };
  }
  return probe ? prepareProbe(services, target, attempt, probe) : prepare(services, target, attempt, signal);
}

async function work(services: Services, seated: Seated, left: Left): Promise<Ending> {
  const { dialogue, delivers, form, letGo, turn, workplace } = seated;
  const checkpoints = new Checkpoints(services, dialogue, delivers ? workplace.base : undefined);
  try {
    const resumes = !left.live && Boolean(dialogue.bookmark.session);
    const open = left.live ? await follow(services, seated) : await brief(services, seated);
    const start: typeof open = (signal) => open(signal).finally(turn.end);
    const ending = await attend(services, { form, dialogue, letGo, start }).catch(asEnding);
    await refuseMishap(services, seated, ending, resumes);
    return ending;
  } finally {
    dialogue.bookmark.paused = letGo.aborted;
    await checkpoints.stop();
  }
}

/** An ending that is the infrastructure's doing is none. The job runs again, and that counts as a retry. */
async function refuseMishap(
  { computers, log }: Services,
  { attempt, dialogue }: Seated,
  ending: Ending,
  resumed: boolean,
): Promise<void> {
  if (ending.kind === "aborted" || ending.kind === "reported") return;
  const broke = ending.kind === "failed" && ["agent_died", "agent_error"].includes(ending.problem.code);
  const gone = !(await computers.open(attempt.id));
  if (!gone && !(broke && resumed && !dialogue.bookmark.said[0]?.heard)) return;
  await dialogue.mark({ session: undefined });
  const reason = gone ? "An attempt's computer has vanished" : "An agent could not resume its conversation";
  log.warn({ attempt: attempt.id, ending }, `${reason}. The attempt goes on in a fresh conversation.`);
  throw new Later(reason, 0);
}
