import type { Grant } from "../ledger/grants.ts";

/** Each inquiry has a target's budget of its own. It spends none of a run's, and needs no run to get a new one. */
export function chargedTo(inquiry: string | undefined, grant: Grant): Grant {
  if (!inquiry) return grant;
  const name = `${grant.target}:inquiry-${inquiry}`;
  return {
    ...grant,
    shared: grant.shared?.map((budget) => (budget.scope === "target" ? { ...budget, name } : budget)),
  };
}
