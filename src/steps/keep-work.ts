import type { Computer } from "../computers/computer.ts";
import { Fault } from "../core/problem.ts";
import type { Change, Ending, Target } from "../core/state.ts";
import { collect } from "./collect.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { patchName } from "./shelf.ts";

export interface Outcome {
  ending: Ending;
  change: Change | undefined;
}

/** Moves the work tree into the artifact store, however the attempt ended. */
export async function keepWork(services: Services, target: Target, attempt: string, ending: Ending): Promise<Outcome> {
  const base = target.attempts[attempt]?.base;
  if (!base) return { ending, change: undefined };
  try {
    const computer = await services.computers.open(attempt);
    if (!computer) throw new Fault("work_lost", "The attempt's computer is gone.");
    return { ending, change: await store(services, target, computer, base) };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return {
      ending: ending.kind === "finished" ? { kind: "failed", problem: error.problem } : ending,
      change: undefined,
    };
  }
}

async function store(services: Services, { place }: Target, computer: Computer, base: string): Promise<Change> {
  const candidate = await collect(computer, base);
  const [{ paths }] = await Promise.all([
    repositoryOf(services, place).admit(candidate),
    services.artifacts.save(computer.name, patchName, candidate.patch),
  ]);
  return { base, tree: candidate.tree, paths: paths.length };
}
