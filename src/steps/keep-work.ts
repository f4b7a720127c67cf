import type { Computer } from "../computers/computer.ts";
import { Fault } from "../core/problem.ts";
import type { Change, Ending, Remains, Target } from "../core/state.ts";
import { collect } from "./collect.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { patchName } from "./shelf.ts";

export type Outcome = { ending: Ending } & Omit<Remains, "usage">;

const refusedHostsShown = 10;

/** Moves the work tree into the artifact store, however the attempt ended. After a failure the computer stays too. */
export async function keepWork(services: Services, target: Target, attempt: string, ended: Ending): Promise<Outcome> {
  const base = target.attempts[attempt]?.base;
  const computer = base ? await services.computers.open(attempt) : undefined;
  if (!base || !computer) {
    const ending = unlessLost(ended, new Fault("work_lost", "The attempt's computer is gone."));
    return { ending, change: undefined, refusedHosts: [], keptUntil: undefined };
  }

  const [stored, refusedHosts] = await Promise.all([store(services, target, computer, base), computer.refusedHosts()]);
  const ending = stored instanceof Fault ? unlessLost(ended, stored) : ended;
  // A limit that resets leaves nothing to inspect.
  const failed = ending.kind === "failed" && !ending.problem.until;
  const keepMs = failed || stored instanceof Fault ? services.config.FACTORY_KEEP_SECONDS * 1000 : 0;
  return {
    ending,
    change: stored instanceof Fault ? undefined : stored,
    refusedHosts: refusedHosts.slice(0, refusedHostsShown),
    keptUntil: keepMs ? Date.now() + keepMs : undefined,
  };
}

/** A result is worth nothing without its work. Any other ending already says what went wrong. */
function unlessLost(ending: Ending, { problem }: Fault): Ending {
  return ending.kind === "finished" ? { kind: "failed", problem } : ending;
}

async function store(services: Services, { place }: Target, computer: Computer, base: string): Promise<Change | Fault> {
  try {
    const candidate = await collect(computer, base);
    const [{ paths }] = await Promise.all([
      repositoryOf(services, place).admit(candidate),
      services.artifacts.save(computer.name, patchName, candidate.patch),
    ]);
    return { base, tree: candidate.tree, paths: paths.length };
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}
