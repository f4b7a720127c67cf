import { Fault } from "../core/problem.ts";
import type { Change, Ending, Remains, Target } from "../core/state.ts";
import { type Collected, collect } from "./collect.ts";
import { handedOver, heldComputer } from "./hand-over.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { patchName } from "./shelf.ts";

export type Outcome = { ending: Ending } & Omit<Remains, "usage">;

/** What reached the artifact store, and why it is not all of the work. */
interface Stored {
  change?: Change;
  fault?: Fault;
}

const refusedHostsShown = 10;
const straysName = "submodules.patch";

/** Moves the work tree into the artifact store, however the attempt ended. After a failure the computer stays too. */
export async function keepWork(services: Services, target: Target, attempt: string, ended: Ending): Promise<Outcome> {
  const base = target.attempts[attempt]?.base;
  // If it ended while this worker was taking it over, the computer here may not have the work yet.
  const computer = base ? await heldComputer(services, attempt) : undefined;
  if (!base || !computer) {
    const ending = unlessLost(ended, new Fault("work_lost", "The attempt's computer is gone."));
    const begun = base ? await handedOver(services.artifacts, attempt) : undefined;
    const { change } = begun ? await store(services, target, attempt, async () => begun) : {};
    return { ending, change, refusedHosts: [], keptUntil: undefined };
  }

  const [{ change, fault }, refusedHosts] = await Promise.all([
    store(services, target, attempt, () => collect(computer, base)),
    computer.refusedHosts(),
  ]);
  const ending = fault ? unlessLost(ended, fault) : ended;
  // A limit that resets leaves nothing to inspect.
  const failed = ending.kind === "failed" && !ending.problem.until;
  const keepMs = failed || fault ? services.config.FACTORY_KEEP_SECONDS * 1000 : 0;
  return {
    ending,
    change,
    refusedHosts: refusedHosts.slice(0, refusedHostsShown),
    keptUntil: keepMs || fault ? Date.now() + keepMs : undefined,
  };
}

/** A result is worth nothing without its work. Any other ending already says what went wrong. */
function unlessLost(ending: Ending, { problem }: Fault): Ending {
  return ending.kind === "finished" ? { kind: "failed", problem } : ending;
}

async function store(
  services: Services,
  { place }: Target,
  attempt: string,
  fetch: () => Promise<Collected>,
): Promise<Stored> {
  try {
    const { strays, ...candidate } = await fetch();
    const [{ paths }] = await Promise.all([
      repositoryOf(services, place).admit(candidate),
      services.artifacts.save(attempt, patchName, candidate.patch),
      strays && services.artifacts.save(attempt, straysName, strays.patch),
    ]);
    const change = { base: candidate.base, tree: candidate.tree, paths: paths.length };
    if (!strays) return { change };
    const kept = `Those edits are in artifacts/${attempt}/${straysName}.`;
    return { change, fault: new Fault("submodule_edited", `${strays.paths}\n\n${kept}`) };
  } catch (error) {
    if (error instanceof Fault) return { fault: error };
    throw error;
  }
}
