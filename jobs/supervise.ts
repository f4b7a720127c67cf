import { ask } from "../src/agents/ask.ts";
import { questionFor } from "../src/agents/supervisor.ts";
import { lacksModelKey } from "../src/config/config.ts";
import { connectionsFor } from "../src/config/connections.ts";
import { chooseSupervisor } from "../src/config/model.ts";
import type { Input } from "../src/core/input.ts";
import { type Supervision, supervisionOf } from "../src/core/inquiry/supervision.ts";
import { Later } from "../src/core/later.ts";
import { Fault } from "../src/core/problem.ts";
import type { Target } from "../src/core/state.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { grantOf } from "../src/steps/grant.ts";
import { chargedTo } from "../src/steps/inquiry-grant.ts";
import { leaseMs } from "../src/steps/renewing.ts";
import type { Services } from "../src/steps/services.ts";
import { once } from "../src/steps/shelf.ts";
import { untilStopped } from "../src/steps/until-stopped.ts";

type Answer = Input<"supervisor.answer">;

/** Puts one question to the supervisor. It stores the answer, then writes the receipt, so none is paid for twice. */
export function superviseJob(services: Services): Handler<"supervise"> {
  const { ledger, artifacts, grants, config, secrets, gateway } = services;

  async function consult(target: Target, supervision: Supervision, id: string, signal: AbortSignal): Promise<Answer> {
    if (lacksModelKey(config)) throw await withoutKey(services);
    const { place, settings } = target;
    const question = questionFor(supervision, {
      repository: place.repository,
      connections: connectionsFor(config, place),
    });
    await artifacts.save(id, "prompt.md", question.prompt);

    const choice = chooseSupervisor(config, settings);
    const token = await grants.issue(
      { ...chargedTo(supervision.inquiry, grantOf(config, target, id)), ...choice },
      leaseMs,
    );
    const text = await ask(question, { gateway, token, thread: id, signal }).finally(() => grants.revoke(id));
    const { inquiry, ask: count, basis } = supervision;
    const usage = await grants.used(id);
    return {
      type: "supervisor.answer",
      inquiry,
      ask: count,
      basis,
      text: secrets.redact(text),
      usage,
      model: choice.model,
    };
  }

  return {
    kind: "supervise",
    concurrency: 5,
    async run(job, letGo): Promise<void> {
      const target = await ledger.read(job.target);
      const supervision = target && supervisionOf(target);
      if (!target || !supervision) return;

      const id = nameOf(target, supervision);
      const answer = await untilStopped(
        services,
        target.id,
        letGo,
        (signal) => once(artifacts, id, "answer.json", () => consult(target, supervision, id, signal)),
        (now) => supervisionOf(now)?.inquiry === supervision.inquiry,
      );
      if (answer) await ledger.apply(target.id, answer);
    },
  };
}

/** Names the question's grant and its folder of artifacts. As in an attempt's id, the stream's birth is part of it. */
function nameOf({ id, foundAt }: Target, { inquiry, ask: count }: Supervision): string {
  return `${id}-${foundAt.toString(36)}-supervisor-${inquiry}-${count}`;
}

/** A worker that has only Claude Code leaves the call to one that has the supervisor's provider, if any does. */
async function withoutKey({ agents, fleet }: Services): Promise<Error> {
  const usesIt = ({ name }: { name: string }): boolean => name !== "claude";
  const able = (await fleet.workers()).some((worker) => worker.state === "working" && worker.agents.some(usesIt));
  return able && !agents.some(usesIt) ? new Later("Another worker has the key", 500) : new Fault("model_key_missing");
}
