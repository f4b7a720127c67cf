import { createHash } from "node:crypto";
import type { ComputerSpec } from "../computers/computer.ts";
import { checkComputer } from "../core/landing.ts";
import { type Outfit, outfitOf } from "../core/outfit.ts";
import { type CommandResult, markInherited, type Proof, type Trial } from "../core/proof.ts";
import { type Recipe, recipeOf } from "../core/recipe.ts";
import type { Target } from "../core/state.ts";
import { needsColdTry } from "../core/warm-start.ts";
import { specOf } from "./computer-spec.ts";
import { equipping } from "./equip.ts";
import { readRoot, readTampering } from "./read-recipe.ts";
import { repositoryOf } from "./repository.ts";
import { tryRecipe } from "./run-recipe.ts";
import type { Services } from "./services.ts";
import { once } from "./shelf.ts";
import { warmed } from "./warm-start.ts";
import { borrowerOf, withRegistries } from "./with-registries.ts";

interface Claim {
  target: Target;
  commit: string;
  baseHead: string;
  signal: AbortSignal;
}

/** Runs the base's checks on one commit, and asks of a failure whether the commit brought it. */
export async function prove(services: Services, claim: Claim): Promise<Proof> {
  const { target, commit, baseHead } = claim;
  const repository = repositoryOf(services, target.place);
  const [root, fork = baseHead] = await Promise.all([
    readRoot(repository, baseHead),
    repository.fork(baseHead, commit),
  ]);
  const recipe = recipeOf(target.settings, root);
  const outfit = outfitOf(target.settings, root);
  const commands = [...outfit.services.flatMap(({ run, ready }) => [run, ready]), ...recipe.setup, ...recipe.checks];
  const tampering = await readTampering(repository, { from: fork, to: commit }, commands, root);
  if (recipe.checks.length === 0) return { commit, results: [], tampering, refusedHosts: [] };

  const { results, refusedHosts } = await trial(services, claim, recipe, outfit);
  const onBase =
    fork === commit ? results : await baseline(services, { ...claim, commit: fork }, recipe, outfit, results);
  return { commit, results: markInherited(results, onBase), tampering, refusedHosts };
}

async function trial(services: Services, claim: Claim, recipe: Recipe, outfit: Outfit): Promise<Trial> {
  const { target, commit, baseHead, signal } = claim;
  const cold = specOf(services, target, { name: checkComputer(target), commit });
  const conditions = { minutes: target.settings.limits.checkMinutes, signal };
  const spec = await warmed(services, cold, { target, baseHead, recipe, outfit, conditions });
  return withRegistries(services, borrowerOf(target, spec.name), async (computers) => {
    const tryIn = (one: ComputerSpec): Promise<Trial> =>
      tryRecipe(equipping(computers, outfit), one, recipe, conditions);
    const first = await tryIn(spec);
    return spec.from && needsColdTry(first) ? tryIn(cold) : first;
  });
}

/** The recipe on the base, as far as the last command that failed. The answer holds until a writer asks again. */
async function baseline(
  services: Services,
  claim: Claim,
  { setup, checks }: Recipe,
  outfit: Outfit,
  results: CommandResult[],
): Promise<CommandResult[]> {
  const needed = results.findLastIndex(({ status }) => status === "failed") + 1;
  if (needed === 0) return [];
  const recipe = { setup: setup.slice(0, needed), checks: checks.slice(0, Math.max(0, needed - setup.length)) };

  const { foundAt, runs, settings } = claim.target;
  const { image, egress, connections, limits } = settings;
  const conditions = [outfit, image, egress, connections, limits.checkMinutes];
  const question = JSON.stringify([claim.commit, recipe, conditions, foundAt, runs]);
  const name = `base-${createHash("sha256").update(question).digest("hex").slice(0, 16)}.json`;
  const ask = (): Promise<Trial> => trial(services, claim, recipe, outfit);
  return (await once(services.artifacts, checkComputer(claim.target), name, ask)).results;
}
