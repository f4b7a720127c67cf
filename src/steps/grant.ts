import type { Config } from "../config/config.ts";
import { chooseModel } from "../config/model.ts";
import type { Target } from "../core/state.ts";
import type { Grant } from "../ledger/grants.ts";

/** What an attempt's gateway token may do. */
export function grantOf(config: Config, target: Target, attempt: string): Grant {
  return {
    target: target.id,
    attempt,
    ...chooseModel(config, target.settings),
    tokenBudget: config.FACTORY_ATTEMPT_TOKENS,
  };
}
