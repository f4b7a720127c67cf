import type { MiddlewareHandler } from "hono";
import type { Api } from "../core/provider.ts";
import type { Grant, Grants } from "../ledger/grants.ts";
import { refusal } from "./answers.ts";

/** Lets a request through only with a live attempt's token, and hands the route its grant. A model's route names its API. */
export function granted(grants: Grants, api?: Api): MiddlewareHandler<{ Variables: { grant: Grant } }> {
  return async (context, next) => {
    const token = tokenOf(context.req.raw);
    const grant = token && (await grants.find(token));
    if (!grant) return refusal({ code: "gateway_token_refused" }, 401);
    if (api && api !== (grant.api ?? "responses")) {
      return refusal({ code: "gateway_request_refused", detail: "This token is for another agent's API." });
    }
    context.set("grant", grant);
    return next();
  };
}

export function tokenOf({ headers }: Request): string {
  return headers.get("authorization")?.match(/^(?:Bearer|token) (\S+)$/i)?.[1] ?? "";
}
