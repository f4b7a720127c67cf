import { z } from "zod";
import type { Problem } from "./problem.ts";

const Tokens = z.int().min(1).optional();

export const budgetSettings = {
  attemptTokens: Tokens.describe("Model tokens for one attempt. It can only lower the deployment's budget."),
  targetTokens: Tokens.describe(
    "Model tokens for one target, since a writer last asked. It can only lower the deployment's budget.",
  ),
};

/** Input tokens, cached ones included, plus output tokens. */
export interface Budget {
  scope: "attempt" | "target" | "organisation";
  /** Those who spend under one name share the budget. */
  name: string;
  tokens: number;
}

const dayMs = 24 * 60 * 60 * 1000;

/** What a budget's spending is counted under. An organisation's is new each UTC day. */
export function accountOf({ scope, name }: Omit<Budget, "tokens">, now: number): string {
  return scope === "organisation" ? `${scope}:${name}:${Math.floor(now / dayMs)}` : `${scope}:${name}`;
}

export function spentProblem({ scope, tokens }: Budget, now: number): Problem {
  const detail = `The budget is ${tokens} tokens.`;
  if (scope === "attempt") return { code: "token_budget_spent", detail };
  if (scope === "target") return { code: "target_budget_spent", detail };
  return { code: "daily_budget_spent", detail, until: (Math.floor(now / dayMs) + 1) * dayMs };
}
