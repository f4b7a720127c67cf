import { createHooks } from "hookable";
import { hostTurns, type Turn } from "../src/core/hooks/firing.ts";
import { performAction } from "../src/github/hook-action.ts";
import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";

/** Runs a hook's comments and commands in order. The first that throws ends the call, and the rules name it. */
export function hookJob({ ledger, github }: Services): Handler<"hook"> {
  async function take(id: string, turn: Turn): Promise<void> {
    const subject = { firing: turn.firing.id, action: turn.key };
    const intent = await ledger.apply(id, { type: "action.intend", ...subject });
    if (intent.refusal) return;
    await performAction(github, intent.target, turn);
    await ledger.apply(id, { type: "action.finish", ...subject });
  }

  return {
    kind: "hook",
    concurrency: 10,
    async run({ target: id }): Promise<void> {
      const target = await ledger.read(id);
      const turns = target ? hostTurns(target) : [];
      const hooks = createHooks();
      for (const turn of turns) hooks.hook(turn.firing.event, () => take(id, turn));
      if (turns[0]) await hooks.callHook(turns[0].firing.event);
    },
  };
}
