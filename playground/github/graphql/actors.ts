import { accountNodeId, nodeId } from "../state/node-id.ts";
import type { Account, Label } from "../state/records.ts";
import type { Resolvers } from "./context.ts";

/** GraphQL drops the "[bot]" that REST gives a bot's login. */
export function actorNode(account: Account): Resolvers {
  return {
    __typename: account.type,
    id: accountNodeId(account),
    databaseId: account.id,
    login: account.login.replace(/\[bot\]$/, ""),
    name: account.name,
  };
}

export function labelNode({ id, name, color, description }: Label): Resolvers {
  return { __typename: "Label", id: nodeId("LA", id), name, color, description };
}
