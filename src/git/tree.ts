import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Environment, type Git, objectId } from "./git.ts";

/** A path of a tree. For a submodule, `blob` is its commit. */
export interface Entry {
  path: string;
  mode: string;
  blob: string;
}

export const submoduleMode = "160000";
export const deletedMode = "000000";

export async function listTree(git: Git, tree: string): Promise<Entry[]> {
  const entries = (await git.recall(["ls-tree", "-r", "-z", objectId(tree)])).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
  return Array.from(entries, ([, mode = "", blob = "", path = ""]) => ({ path, mode, blob }));
}

/** Reads a tree into a temporary index, and gives `use` the environment in which git works on it. */
export async function withIndex<T>(git: Git, tree: string, use: (env: Environment) => Promise<T>): Promise<T> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "factory-index-"));
  const env = { GIT_INDEX_FILE: join(scratch.path, "index") };
  await git.run(["read-tree", objectId(tree)], { env });
  return await use(env);
}

/** The tree with these entries in place of its own. */
export async function amendTree(git: Git, tree: string, entries: readonly Entry[]): Promise<string> {
  if (entries.length === 0) return tree;
  const input = entries.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join("");
  return withIndex(git, tree, async (env) => {
    await git.run(["update-index", "-z", "--index-info"], { env, input });
    return git.run(["write-tree"], { env });
  });
}
