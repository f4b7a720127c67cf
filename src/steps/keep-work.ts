import { Later } from "../core/later.ts";
import { Fault } from "../core/problem.ts";
import type { Change, Ending, Remains, Target } from "../core/state.ts";
import { type Collected, collect } from "./collect.ts";
import { handedOver, heldComputer } from "./hand-over.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { endingName, forget, patchName } from "./shelf.ts";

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
    await refuseBareResult(services, attempt, ended);
    const begun = base ? await handedOver(services.artifacts, attempt) : undefined;
    const { change } = begun ? await store(services, target, attempt, async () => begun) : {};
    return { ending: ended, change, refusedHosts: [], keptUntil: undefined };
  }

  const [{ change, fault }, refusedHosts] = await Promise.all([
    store(services, target, attempt, () => collect(computer, base)),
    computer.refusedHosts(),
  ]);
  if (fault && !(await heldComputer(services, attempt))) await refuseBareResult(services, attempt, ended);
  // Any other ending already says what went wrong.
  const ending: Ending = fault && ended.kind === "finished" ? { kind: "failed", problem: fault.problem } : ended;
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

/** A result is worth nothing without its work. The job runs again from the last checkpoint, and that counts as a retry. */
async function refuseBareResult({ artifacts, log }: Services, attempt: string, ending: Ending): Promise<void> {
  if (ending.kind !== "finished") return;
  await forget(artifacts, attempt, endingName);
  const reason = "An attempt's computer has vanished before its diff was stored";
  log.warn({ attempt }, `${reason}. The attempt goes on from its last checkpoint.`);
  throw new Later(reason, 0);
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
