import { earlierPatchPath, type Footing } from "../agents/packet.ts";
import type { Computer } from "../computers/computer.ts";
import { branchOf } from "../core/address.ts";
import { allowedHosts } from "../core/egress.ts";
import type { Attempt, Target } from "../core/state.ts";
import { readBranch, repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { patchName } from "./shelf.ts";

export interface Workplace {
  computer: Computer;
  /** The commit that the attempt is frozen on. */
  base: string;
  footing: Footing;
}

/** A computer with the task's work so far. If an earlier worker left this attempt's computer, it is that one. */
export async function prepare(services: Services, target: Target, attempt: Attempt): Promise<Workplace> {
  const { computers, artifacts } = services;
  const { place } = target;
  const left = attempt.base ? await computers.open(attempt.id) : undefined;
  if (left && attempt.base) return { computer: left, base: attempt.base, footing: "earlier work" };

  const base = await freezeBase(services, target);
  const checkout = repositoryOf(services, place).checkout(base, branchOf(place.number));
  const computer = await computers.create({
    name: attempt.id,
    tags: { repository: `${place.repositoryId}`, issue: `${place.number}`, agent: attempt.agent },
    checkout,
    allowedHosts: allowedHosts(target.settings),
  });

  const patch = attempt.after ? await artifacts.load(attempt.after, patchName) : undefined;
  if (!patch?.length) return { computer, base, footing: "clean" };
  await computer.write({ [earlierPatchPath]: patch });
  const { code } = await computer.run(
    `git apply --3way --whitespace=nowarn ${earlierPatchPath} && git reset --quiet -N`,
  );
  return { computer, base, footing: code === 0 ? "earlier work" : "conflicts" };
}

/** The head that the last snapshot saw, if the cache has it. Otherwise the one that a fetch brings. */
async function freezeBase(services: Services, { id, place, base, branch }: Target): Promise<string> {
  if (!base) throw new Error(`Target ${id} has an attempt but no base`);
  const seen = branch.head ?? base.head;
  if (await repositoryOf(services, place).has(seen)) return seen;
  const read = await readBranch(services, place, base.branch);
  return read.branch.head ?? read.baseHead;
}
