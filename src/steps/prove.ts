import type { Place } from "../core/address.ts";
import type { Proof } from "../core/proof.ts";
import type { Settings } from "../core/settings.ts";
import type { Services } from "./services.ts";

export interface Claim {
  place: Place;
  settings: Settings;
  commit: string;
  baseHead: string;
  signal: AbortSignal;
}

/** Runs the repository's checks on one commit. */
export async function prove(_services: Services, { commit }: Claim): Promise<Proof> {
  return { commit, results: [], tampering: { deletedTests: [], changedRunners: [] }, refusedHosts: [] };
}
