import { buildPacket, promptName, resultSchema } from "../agents/packet.ts";
import { places } from "../computers/computer.ts";
import { lacksModelKey } from "../config/config.ts";
import { limits } from "../core/limits.ts";
import { Fault } from "../core/problem.ts";
import type { Attempt, Ending, Target } from "../core/state.ts";
import { converse } from "./converse.ts";
import { prepare, type Workplace } from "./prepare.ts";
import type { Services } from "./services.ts";
import { Transcript } from "./transcript.ts";
import { watchAttempt } from "./watch-attempt.ts";

const leaseMs = 30_000;

/** One conversation, from an empty computer to its ending. It leaves the computer with its files and no process. */
export async function runAgent(
  services: Services,
  target: Target,
  attempt: Attempt,
  letGo: AbortSignal,
): Promise<Ending> {
  if (attempt.cancelled) return { kind: "aborted" };
  try {
    if (attempt.starts > limits.infrastructureRetries) throw new Fault("infrastructure_failed");
    if (lacksModelKey(services.config)) throw new Fault("model_key_missing");
    const workplace = await prepare(services, target, attempt);
    const input = { type: "attempt.start", attempt: attempt.id, base: workplace.base, prompt: promptName } as const;
    const started = await services.ledger.apply(target.id, input);
    if (started.refusal) return { kind: "aborted" };
    return await work(services, started.target, attempt, workplace, letGo);
  } catch (error) {
    if (error instanceof Fault) return { kind: "failed", problem: error.problem };
    throw error;
  }
}

async function work(
  services: Services,
  target: Target,
  attempt: Attempt,
  { computer, footing }: Workplace,
  letGo: AbortSignal,
): Promise<Ending> {
  const { agent, artifacts, config, grants, log } = services;
  const { FACTORY_MODEL: model, FACTORY_EFFORT: effort, FACTORY_ATTEMPT_TOKENS: tokenBudget } = config;
  const { prompt, files } = buildPacket(target, attempt, footing);
  const transcript = new Transcript();
  const watch = watchAttempt(services, target.id, attempt.id);
  const signal = AbortSignal.any([letGo, watch.signal]);
  const renewal = setInterval(() => grants.renew(attempt.id, leaseMs).catch((err) => log.warn({ err })), leaseMs / 3);
  try {
    const [token] = await Promise.all([
      grants.issue({ target: target.id, attempt: attempt.id, model, tokenBudget }, leaseMs),
      computer.write(
        Object.fromEntries(Object.entries(files).map(([name, text]) => [`${places.packet}/${name}`, text])),
      ),
    ]);
    const conversation = await agent.start(computer, { prompt, resultSchema, model, effort, token, signal });
    const ending = await converse(conversation, transcript);
    if (ending) return ending;
    throw signal.reason;
  } catch (error) {
    if (watch.signal.aborted) return watch.signal.reason;
    throw error;
  } finally {
    watch.end();
    clearInterval(renewal);
    // Nothing here may throw away an ending that the model has been paid for.
    await Promise.allSettled([
      grants.revoke(attempt.id),
      computer.halt(),
      artifacts.save(attempt.id, "prompt.md", prompt),
      artifacts.save(attempt.id, "agent.log", transcript.toString()),
    ]);
  }
}
