import type { ComputerSpec } from "../computers/computer.ts";
import { chooseImage } from "../config/image.ts";
import { branchOf } from "../core/address.ts";
import { allowedHosts } from "../core/egress.ts";
import type { Target } from "../core/state.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";

/** A computer for one of a target's commits. It has no gateway token unless an agent is started with one. */
export function specOf(
  services: Services,
  { place, settings }: Target,
  { name, commit, agent = "none" }: { name: string; commit: string; agent?: string },
): ComputerSpec {
  return {
    name,
    tags: { repository: `${place.repositoryId}`, issue: `${place.number}`, agent },
    image: chooseImage(services.config, settings, agent),
    checkout: repositoryOf(services, place).checkout(commit, branchOf(place.number)),
    allowedHosts: allowedHosts(settings),
  };
}
