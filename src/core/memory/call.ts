import { memoryLimits, type Scope, scopes, sharedScopes, writableScopes } from "./entry.ts";

export type Call =
  | { action: "read"; scope: Scope | undefined }
  | { action: "search"; query: string }
  | { action: "commit" | "learn"; scope: Scope; text: string };

const usage = `Usage: memory read [${scopes.join("|")}]
       memory search WORDS
       memory commit ${writableScopes.join("|")} TEXT
       memory learn ${sharedScopes.join("|")} TEXT`;

/** What the arguments of the packet's command ask for, or what is wrong with them. */
export function readCall([first = "", ...rest]: readonly string[]): Call | string {
  const action = first.toLowerCase();
  const scope = scopes.find((name) => name === rest[0]?.toLowerCase());
  const query = rest.join(" ").trim();
  if (action === "search" && query) return { action, query };
  if (action === "read" && rest.length === (scope ? 1 : 0)) return { action, scope };

  const text = rest.slice(1).join(" ").replaceAll(/\r\n?/g, "\n").trim();
  if ((action !== "commit" && action !== "learn") || !scope || !text) return usage;
  const isShared = sharedScopes.some((name) => name === scope);
  if (action === "commit" && isShared)
    return `The ${scope} scope is read-only. Offer a lesson with \`learn ${scope}\`.`;
  if (action === "learn" && !isShared) return usage;
  const most = memoryLimits.entryCharacters;
  return text.length > most
    ? `An entry holds at most ${most} characters, and this has ${text.length}.`
    : { action, scope, text };
}
