import { readManifest, withScripts } from "../core/manifest.ts";
import { type Outfit, outfitOf } from "../core/outfit.ts";
import type { Proof } from "../core/proof.ts";
import { filesRead, type Recipe, type Root, recipeOf } from "../core/recipe.ts";
import type { Settings } from "../core/settings.ts";
import { isReadInPart, tamperingOf } from "../core/tampering.ts";
import type { Repository } from "../git/repository.ts";

/** Each path is kept in a receipt. */
const pathsKept = 200;

export async function readRoot(repository: Repository, commit: string): Promise<Root> {
  const root = new Map<string, string>();
  for (const [name, blob] of await repository.root(commit)) {
    root.set(name, filesRead.includes(name) ? await repository.text(blob) : "");
  }
  return root;
}

export async function readRecipe(
  repository: Repository,
  settings: Settings,
  baseHead: string,
): Promise<{ recipe: Recipe; outfit: Outfit }> {
  const root = await readRoot(repository, baseHead);
  return { recipe: recipeOf(settings, root), outfit: outfitOf(settings, root) };
}

/** Reads a change on the host, where nothing in it can run. */
export async function readTampering(
  repository: Repository,
  { from, to }: { from: string; to: string },
  commands: readonly string[],
  root: Root,
): Promise<Proof["tampering"]> {
  const edits = await repository.edits(from, to);
  const blobs = edits.filter(({ path }) => isReadInPart(path)).flatMap(({ before, after }) => [before, after]);
  const texts = new Map<string, string>();
  for (const blob of new Set(blobs)) if (blob) texts.set(blob, await repository.text(blob));

  const { scripts } = readManifest(root.get("package.json"));
  const { deletedTests, changedRunners } = tamperingOf(edits, withScripts(commands, scripts), texts);
  return { deletedTests: deletedTests.slice(0, pathsKept), changedRunners: changedRunners.slice(0, pathsKept) };
}
