import type { Config } from "../config/config.ts";
import { chooseModel } from "../config/model.ts";
import { apiOf } from "../core/provider.ts";
import type { Target } from "../core/state.ts";
import type { Grant } from "../ledger/grants.ts";

/** What an attempt's gateway token may do. */
export function grantOf(config: Config, { id, runs, place, settings, attempts }: Target, attempt: string): Grant {
  const { attemptTokens = Infinity, targetTokens = Infinity } = settings.limits;
  const [owner = ""] = place.repository.toLowerCase().split("/");
  // The supervisor is no attempt, and uses the API that Codex does.
  const agent = attempts[attempt]?.agent ?? "codex";
  return {
    target: id,
    attempt,
    api: apiOf(agent),
    ...chooseModel(config, settings, agent),
    tokenBudget: Math.min(config.FACTORY_ATTEMPT_TOKENS, attemptTokens),
    shared: [
      { scope: "target", name: `${id}:${runs}`, tokens: Math.min(config.FACTORY_TARGET_TOKENS, targetTokens) },
      { scope: "organisation", name: owner, tokens: config.FACTORY_DAILY_TOKENS_PER_ORG },
    ],
  };
}
