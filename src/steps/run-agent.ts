import { buildPacket, formOf, sourcesOf } from "../agents/packet.ts";
import { lacksModelKey, webUrlOf } from "../config/config.ts";
import { chooseModel } from "../config/model.ts";
import { probeOf } from "../core/inquiry/inquiry.ts";
import { limits } from "../core/limits.ts";
import { attemptOf } from "../core/lookup.ts";
import { Fault } from "../core/problem.ts";
import { canSearch } from "../core/provider.ts";
import type { Attempt, Ending, Target } from "../core/state.ts";
import { fetchImages } from "../github/images/images.ts";
import { attend } from "./attend.ts";
import { grantOf } from "./grant.ts";
import { chargedTo } from "./inquiry-grant.ts";
import { prepare, type Workplace } from "./prepare.ts";
import { prepareProbe } from "./prepare-probe.ts";
import type { Services } from "./services.ts";
import { leaseMs } from "./slot.ts";
import { supplyConnections } from "./supply-connections.ts";
import { supplyMemory } from "./supply-memory.ts";
import { supplySkills } from "./supply-skills.ts";
import { Transcript } from "./transcript.ts";
import { untilStopped } from "./until-stopped.ts";

/** One conversation, from an empty computer to its ending. It leaves the computer with its files and no process. */
export async function runAgent(
  services: Services,
  target: Target,
  attempt: Attempt,
  letGo: AbortSignal,
): Promise<Ending> {
  const { ledger, config } = services;
  const { id } = attempt;
  const probe = probeOf(target, attempt);
  try {
    if (attempt.base) await silence(services, id);
    if ((await ledger.apply(target.id, { type: "attempt.admit", attempt: id })).refusal) return { kind: "aborted" };
    if (attempt.starts > limits.infrastructureRetries) throw new Fault("infrastructure_failed");
    if (lacksModelKey(config, attempt.agent)) throw new Fault("model_key_missing");
    // A choice that is not allowed is refused before it costs a computer.
    chooseModel(config, target.settings, attempt.agent);
    const workplace = await untilStopped(
      services,
      target.id,
      letGo,
      (signal) => (probe ? prepareProbe(services, target, attempt, probe) : prepare(services, target, attempt, signal)),
      ({ attempts }) => !attempts[id]?.cancelled,
    );
    if (!workplace) return { kind: "aborted" };
    const started = await ledger.apply(target.id, {
      type: "attempt.start",
      attempt: id,
      base: workplace.base,
      model: chooseModel(config, target.settings, attempt.agent).model,
      prompt: formOf(target, attempt).prompt,
    });
    if (started.refusal) return { kind: "aborted" };
    return await work(services, started.target, id, workplace, letGo);
  } catch (error) {
    if (error instanceof Fault) return { kind: "failed", problem: error.problem };
    throw error;
  }
}

/** A worker that died has left its token alive and its agent at work, whether or not the attempt goes on. */
async function silence({ grants, computers }: Services, attempt: string): Promise<void> {
  await grants.revoke(attempt);
  await (await computers.open(attempt))?.halt();
}

async function work(
  services: Services,
  target: Target,
  attempt: string,
  workplace: Workplace,
  letGo: AbortSignal,
): Promise<Ending> {
  const { agents, artifacts, config, github, grants, log } = services;
  const { computer, footing, recipe, setupLog } = workplace;
  const started = attemptOf(target, attempt);
  const { model, effort } = chooseModel(config, target.settings, started.agent);
  const agent = agents.find(({ name }) => name === started.agent);
  if (!agent) throw new Fault("agent_missing", started.agent);
  const form = formOf(target, started);
  const { broad = false, inquiry } = probeOf(target, started) ?? {};
  const webSearch = broad && canSearch(agent.name);
  const search = { github, log, place: target.place, webUrl: webUrlOf(config), most: config.FACTORY_ATTACHMENTS };
  const transcript = new Transcript();
  let prompt = "";
  const renewal = setInterval(() => grants.renew(attempt, leaseMs).catch((err) => log.warn({ err })), leaseMs / 3);
  try {
    const token = await grants.issue({ ...chargedTo(inquiry, grantOf(config, target, attempt)), webSearch }, leaseMs);
    const outset = { target, attempt: started, computer, token };
    const [attachments, ...supplies] = await Promise.all([
      fetchImages(search, sourcesOf(target, started)),
      ...[supplyMemory, supplySkills, supplyConnections].map((supply) => supply(services, outset)),
    ]);
    const { files, images, ...packet } = buildPacket(target, started, footing, {
      recipe,
      setupLog,
      attachments,
      supplies,
    });
    prompt = packet.prompt;
    await computer.write(files);
    const { repository } = target.place;
    const brief = { prompt, images, resultSchema: form.schema, model, effort, webSearch, token, repository };
    return await attend(services, {
      target: target.id,
      attempt,
      form,
      transcript,
      letGo,
      start: (signal) => agent.start(computer, { ...brief, signal }),
    });
  } finally {
    clearInterval(renewal);
    // Nothing here may throw away an ending that the model has been paid for.
    await Promise.allSettled([
      grants.revoke(attempt),
      computer.halt(),
      artifacts.save(attempt, "prompt.md", prompt),
      artifacts.save(attempt, "agent.log", transcript.toString()),
    ]);
  }
}
