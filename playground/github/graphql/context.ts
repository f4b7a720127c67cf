import { GraphQLError } from "graphql";
import type { Caller } from "../access/caller.ts";
import type { Hub } from "../hub.ts";

/** Who is asking, and where. */
export interface Viewer {
  hub: Hub;
  caller: Caller;
}

/** A GraphQL object: each field is a value, or a function of the field's arguments. */
export type Resolvers = Record<string, unknown>;

export function failure(type: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { type } });
}

export function unimplemented({ hub }: Viewer, what: string): GraphQLError {
  hub.unknownRoutes.push(`GraphQL ${what}`);
  return failure(
    "NOT_IMPLEMENTED",
    `The stand-in GitHub does not implement ${what}. Add it in playground/github/graphql.`,
  );
}
