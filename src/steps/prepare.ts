import type { Footing } from "../agents/packet.ts";
import type { Computer, ComputerSpec, Computers } from "../computers/computer.ts";
import { Fault } from "../core/problem.ts";
import { logOf, type Trial, verdictOf } from "../core/proof.ts";
import { type Recipe, startsOf } from "../core/recipe.ts";
import type { Attempt, Target } from "../core/state.ts";
import { needsColdTry } from "../core/warm-start.ts";
import { noteLeftovers, noteWork } from "./collect.ts";
import { specOf } from "./computer-spec.ts";
import { equip, equipping } from "./equip.ts";
import { skillsOfBase, skillsOfOwner } from "./find-skills.ts";
import { handedOver } from "./hand-over.ts";
import { readRecipe } from "./read-recipe.ts";
import { readBranch, repositoryOf } from "./repository.ts";
import { restore } from "./restore.ts";
import { installedIn, runRecipe, tryRecipe } from "./run-recipe.ts";
import type { Services } from "./services.ts";
import { patchName } from "./shelf.ts";
import { demandConnections } from "./supply-connections.ts";
import { type Purpose, warmed } from "./warm-start.ts";
import { borrowerOf, withRegistries } from "./with-registries.ts";

interface Site extends Purpose {
  attempt: Attempt;
  base: string;
  /** The attempt's computer, with no warm start. */
  cold: ComputerSpec;
}

interface Furnished {
  computer: Computer;
  footing: Footing;
  trial: Trial;
}

export interface Workplace {
  computer: Computer;
  footing: Footing;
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
  const { place, settings } = target;
  const { head: base, baseHead } = await freezeHeads(services, target);
  const cold = specOf(services, target, { name: attempt.id, commit: base, agent: attempt.agent });
  const [{ recipe, outfit }] = await Promise.all([
    readRecipe(repositoryOf(services, place), settings, baseHead),
    cold.checkout?.entries?.(),
  ]);
  const conditions = { minutes: settings.limits.checkMinutes, signal };
  const site = { target, attempt, base, baseHead, cold, recipe, outfit, conditions };
  const [workplace] = await Promise.all([
    withRegistries(services, borrowerOf(target, attempt.id), (computers) => setUp(services, computers, site)),
    // The packet will want these, and finds them remembered.
    Promise.allSettled([skillsOfBase(services, target), skillsOfOwner(services, place)]),
  ]);
  return workplace;
}

async function setUp(services: Services, computers: Computers, plan: Site): Promise<Workplace> {
  const { artifacts, fleet, worker } = services;
  const { target, attempt, base, baseHead, cold, recipe, outfit, conditions } = plan;
  const starts = { setup: startsOf(target.settings.services), checks: [] };
  const left = attempt.base ? await computers.open(attempt.id) : undefined;
  if (left && attempt.base) {
    // Its files are as setup left them, but its services ended when it was halted.
    const computer = await equip(left, outfit);
    refuseFailure(await runRecipe(computer, starts, conditions), starts);
    return { computer, base: attempt.base, footing: "earlier work", recipe };
  }

  if (attempt.base) await fleet.hold(attempt.id, { worker, handedOver: true, furnishing: true });
  const begun = attempt.base ? await handedOver(artifacts, attempt.id) : undefined;
  const patch = begun?.patch ?? (attempt.after ? await artifacts.load(attempt.after, patchName) : undefined);
  const site = { ...plan, patch };
  const spec = await warmed(services, cold, site);
  const first = await furnish(computers, spec, site, recipe);
  const { computer, footing, trial } =
    spec.from && needsColdTry(first.trial) ? await furnish(computers, cold, site, recipe) : first;
  if (verdictOf(trial) !== "failed") return { computer, footing, base, recipe };

  // Trying the base takes this computer's place, since the attempt has one slot.
  const untouched = base === baseHead && footing === "clean";
  const atBase = specOf(services, target, { name: attempt.id, commit: baseHead, agent: attempt.agent });
  const setup = { ...recipe, checks: [] };
  refuseFailure(untouched ? trial : await tryRecipe(equipping(computers, outfit), atBase, setup, conditions), starts);
  // If a service is what the work broke, the log already says so.
  const toMend = await furnish(computers, cold, site, starts);
  return { computer: toMend.computer, footing: toMend.footing, base, recipe, setupLog: logOf(trial, "failed") };
}

function refuseFailure(trial: Trial, starts: Recipe): void {
  const failure = trial.results.find(({ status }) => status === "failed");
  if (!failure) return;
  throw new Fault(starts.setup.includes(failure.command) ? "service_failed" : "setup_failed", logOf(trial, "failed"));
}

/** A new computer with the work so far, in which a setup has been run. */
async function furnish(computers: Computers, spec: ComputerSpec, site: Site, { setup }: Recipe): Promise<Furnished> {
  const { base, patch, outfit, conditions } = site;
  const bare = await computers.create(spec);
  const installed = await installedIn(bare, spec);
  const footing = await restore(bare, patch);
  const computer = await equip(bare, outfit);
  // What a warm start installed is all ignored by git, so only a command that runs can leave anything.
  const runs = setup.length > installed.length;
  if (runs && footing !== "clean") await noteWork(bare, base);
  const trial = await runRecipe(computer, { setup, checks: [] }, conditions, installed);
  if (runs) await noteLeftovers(bare, base);
  return { computer, footing, trial };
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
