import type { Submodule } from "../core/checkout.ts";
import { Fault } from "../core/problem.ts";
import { listChanges } from "./changes.ts";
import { fetchCommit } from "./fetch.ts";
import type { Git } from "./git.ts";
import type { Remote } from "./remote.ts";
import type { Store } from "./store.ts";
import { submoduleName } from "./submodule-url.ts";
import { deletedMode, type Entry, listTree, submoduleMode } from "./tree.ts";

const maxSubmodules = 200;

/** Fetches the submodules among a commit's entries, and theirs. Each comes after the one that holds it. */
export async function fetchSubmodules(store: Store, remote: Remote, top: readonly Entry[]): Promise<Submodule[]> {
  const fetched: Submodule[] = [];
  const unreadable: string[] = [];

  async function visit(git: Git, parent: string, prefix: string, entries: readonly Entry[]): Promise<void> {
    for (const { url, blob: commit, ...entry } of await declared(git, entries)) {
      const path = `${prefix}${entry.path}`;
      if (fetched.length + unreadable.length === maxSubmodules) {
        throw new Fault("submodule_unreadable", `${path}: There are more than ${maxSubmodules} submodules.`);
      }
      const name = submoduleName(url, parent);
      const source = name ? await remote.neighbour?.(name) : "It is not on this GitHub.";
      if (!source) continue;
      if (typeof source === "string") {
        unreadable.push(`${path}${name ? ` (${name})` : ""}: ${source}`);
      } else if (await fetchCommit(store.submodules, source, commit)) {
        fetched.push({ path, commit });
        const theirs = await store.submodules.open();
        await visit(theirs, source.url, `${path}/`, await listTree(theirs, commit));
      } else {
        unreadable.push(`${path} (${name}): GitHub does not give its commit ${commit}.`);
      }
    }
  }

  await visit(await store.open(), remote.url, "", top);
  if (unreadable.length > 0) throw new Fault("submodule_unreadable", unreadable.join("\n"));
  return fetched;
}

/** The submodules that `git submodule update --init` would fill. */
async function declared(git: Git, entries: readonly Entry[]): Promise<(Entry & { url: string })[]> {
  const links = entries.filter(({ mode }) => mode === submoduleMode);
  const file = entries.find(({ path }) => path === ".gitmodules");
  if (!file || links.length === 0) return [];
  const { code, stdout, stderr } = await git.attempt(["config", "--no-includes", "-z", "--list", "--blob", file.blob]);
  if (code !== 0) throw new Fault("submodule_unreadable", `.gitmodules: ${stderr}`);

  const sections = new Map<string, Record<string, string>>();
  for (const setting of stdout.split("\0")) {
    const [, name = "", key = "", value = ""] = /^submodule\.(.+)\.(path|url|update)\n(.*)/.exec(setting) ?? [];
    sections.set(name, { ...sections.get(name), [key]: value });
  }
  const byPath = new Map([...sections.values()].map((section) => [section.path, section]));
  return links.flatMap((link) => {
    const { url, update } = byPath.get(link.path) ?? {};
    return url && update !== "none" ? { ...link, url } : [];
  });
}

/** The entries that give `from` the submodules of `to`. */
export async function submoduleMoves(git: Git, from: string, to: string): Promise<Entry[]> {
  return (await listChanges(git, from, to)).flatMap(({ path, mode, blob, oldMode, oldBlob }) => {
    if (mode === submoduleMode) return { path, mode, blob };
    return oldMode === submoduleMode ? { path, mode: deletedMode, blob: oldBlob } : [];
  });
}
