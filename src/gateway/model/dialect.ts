import type { Usage } from "../../core/usage.ts";
import type { Demand, Grant } from "../../ledger/grants.ts";

/** What differs between the models' APIs. The rules for tokens, budgets and limits are the same for all. */
export interface Dialect {
  /** Under the provider's base URL. */
  path: string;
  /** Throws a `Fault` for a request that may not go to the provider. */
  admit(json: unknown, grant: Grant): Admitted;
  /** A reader of one response's events, which gives its usage at the event that ends it. */
  meter(): (event: unknown) => Usage | undefined;
}

export interface Admitted {
  demand: Demand;
  /** The JSON that the provider gets, when the budgets have room for this much output. */
  body(output: number): string;
}
