import type { Footing } from "../agents/packet.ts";
import type { Computer, ComputerSpec } from "../computers/computer.ts";
import { Fault } from "../core/problem.ts";
import { logOf, type Trial, verdictOf } from "../core/proof.ts";
import { type Recipe, startsOf } from "../core/recipe.ts";
import type { Attempt, Target } from "../core/state.ts";
import { noteLeftovers, noteWork } from "./collect.ts";
import { specOf } from "./computer-spec.ts";
import { equip, equipping } from "./equip.ts";
import { handedOver } from "./hand-over.ts";
import { readRecipe } from "./read-recipe.ts";
import { readBranch, repositoryOf } from "./repository.ts";
import { restore } from "./restore.ts";
import { runRecipe, tryRecipe } from "./run-recipe.ts";
import type { Services } from "./services.ts";
import { patchName } from "./shelf.ts";
import { demandConnections } from "./supply-connections.ts";
import { withRegistries } from "./with-registries.ts";

interface Furnished {
  computer: Computer;
  footing: Footing;
}

export interface Workplace extends Furnished {
  /** The commit that the attempt is frozen on. */
  base: string;
  recipe: Recipe;
  /** Set if the work so far has broken setup, which is then the agent's to mend. */
  setupLog?: string;
}

/**
 * A computer with the task's work so far, after the repository's setup.
 * If an earlier worker left this attempt's computer, it is that one, and else one with what that worker handed over.
 */
export async function prepare(
  services: Services,
  target: Target,
  attempt: Attempt,
  signal: AbortSignal,
): Promise<Workplace> {
  // Otherwise a registry that is not allowed would show as a failure of setup.
  await demandConnections(services, target, attempt);
  const borrower = {
    computer: attempt.id,
    repositoryId: target.place.repositoryId,
    wishes: target.settings.connections,
  };
  return withRegistries(services, borrower, (computers) => setUp({ ...services, computers }, target, attempt, signal));
}

async function setUp(services: Services, target: Target, attempt: Attempt, signal: AbortSignal): Promise<Workplace> {
  const { computers } = services;
  const { place, settings } = target;
  const { head: base, baseHead } = await freezeHeads(services, target);
  const { recipe, outfit } = await readRecipe(repositoryOf(services, place), settings, baseHead);
  const conditions = { minutes: settings.limits.checkMinutes, signal };
  const starts = { setup: startsOf(settings.services), checks: [] };
  const left = attempt.base ? await computers.open(attempt.id) : undefined;
  if (left && attempt.base) {
    // Its files are as setup left them, but its services ended when it was halted.
    const computer = await equip(left, outfit);
    refuseFailure(await runRecipe(computer, starts, conditions), starts);
    return { computer, base: attempt.base, footing: "earlier work", recipe };
  }

  const { fleet, worker } = services;
  if (attempt.base) await fleet.hold(attempt.id, { worker, handedOver: true, furnishing: true });
  const specAt = (commit: string): ComputerSpec =>
    specOf(services, target, { name: attempt.id, commit, agent: attempt.agent });
  const { computer: bare, footing } = await furnish(services, specAt(base), attempt);
  const computer = await equip(bare, outfit);
  if (recipe.setup.length === 0) return { computer, footing, base, recipe };

  const setup = { ...recipe, checks: [] };
  if (footing !== "clean") await noteWork(bare, base);
  const trial = await runRecipe(computer, setup, conditions);
  if (verdictOf(trial) !== "failed") {
    await noteLeftovers(bare, base);
    return { computer, footing, base, recipe };
  }

  // Trying the base takes this computer's place, since the attempt has one slot.
  const untouched = base === baseHead && footing === "clean";
  const onBase = untouched ? trial : await tryRecipe(equipping(computers, outfit), specAt(baseHead), setup, conditions);
  refuseFailure(onBase, starts);
  const afresh = await furnish(services, specAt(base), attempt);
  const toMend = await equip(afresh.computer, outfit);
  if (starts.setup.length > 0) {
    await noteWork(afresh.computer, base);
    // If a service is what the work broke, the log already says so.
    await runRecipe(toMend, starts, conditions);
    await noteLeftovers(afresh.computer, base);
  }
  return { computer: toMend, footing: afresh.footing, base, recipe, setupLog: logOf(trial, "failed") };
}

function refuseFailure(trial: Trial, starts: Recipe): void {
  const failure = trial.results.find(({ status }) => status === "failed");
  if (!failure) return;
  throw new Fault(starts.setup.includes(failure.command) ? "service_failed" : "setup_failed", logOf(trial, "failed"));
}

async function furnish({ computers, artifacts }: Services, spec: ComputerSpec, attempt: Attempt): Promise<Furnished> {
  const computer = await computers.create(spec);
  const begun = attempt.base ? await handedOver(artifacts, attempt.id) : undefined;
  const patch = begun?.patch ?? (attempt.after ? await artifacts.load(attempt.after, patchName) : undefined);
  return { computer, footing: await restore(computer, patch) };
}

/** The heads that the last snapshot saw, if the cache has them. Otherwise those that a fetch brings. */
async function freezeHeads(services: Services, target: Target): Promise<{ head: string; baseHead: string }> {
  const { id, place, base, branch } = target;
  if (!base) throw new Error(`Target ${id} has an attempt but no base`);
  const seen = { head: branch.head ?? base.head, baseHead: base.head };
  const repository = repositoryOf(services, place);
  const cached = await Promise.all([...new Set(Object.values(seen))].map((commit) => repository.has(commit)));
  if (cached.every(Boolean)) return seen;
  const read = await readBranch(services, place, base.branch);
  return { head: read.branch.head ?? read.baseHead, baseHead: read.baseHead };
}
