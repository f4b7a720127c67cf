import type { Declared } from "../core/blockers.ts";

/** What an issue's body says that it waits for. `repositoryUrl` is the page of the issue's own repository. */
export function readBlockers(_body: string, _repositoryUrl: string): Declared {
  return undefined;
}
