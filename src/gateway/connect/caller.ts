import { readAttemptId } from "../../core/attempt-id.ts";
import { type Wishes, wishesOf } from "../../core/connection.ts";
import { liveAttempts } from "../../core/lookup.ts";
import type { Grants } from "../../ledger/grants.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Passes } from "../../ledger/passes.ts";

export interface CallerParts {
  grants: Grants;
  passes: Passes;
  ledger: Ledger;
}

export interface Caller {
  /** Whose calls are counted together. */
  account: string;
  computer: string;
  repositoryId: number;
  wishes: Wishes;
  /** Setup and the checks reach only registries. */
  isAgent: boolean;
}

/** Who holds a token. A token says nothing of scopes: they are read from the task as it is now. */
export async function callerOf({ grants, passes, ledger }: CallerParts, token: string): Promise<Caller | undefined> {
  const grant = await grants.find(token);
  if (grant) return liveAgent(ledger, grant.target, grant.attempt);

  const pass = await passes.find(token);
  if (!pass) return undefined;
  const { id: account, computer, repositoryId, registries } = pass;
  const target = readAttemptId(computer)?.target;
  if (target && !(await liveAgent(ledger, target, computer))) return undefined;
  const wishes: Wishes = Object.fromEntries(registries.map((name) => [name, "read"]));
  return { account, computer, repositoryId, wishes, isAgent: false };
}

async function liveAgent(ledger: Ledger, targetId: string, id: string): Promise<Caller | undefined> {
  const target = await ledger.read(targetId);
  const attempt = target && liveAttempts(target).find((live) => live.id === id);
  if (!target || !attempt || attempt.cancelled || attempt.ending) return undefined;
  const { repositoryId } = target.place;
  return { account: id, computer: id, repositoryId, wishes: wishesOf(target, attempt), isAgent: true };
}
