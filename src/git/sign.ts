import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { Fault } from "../core/problem.ts";
import { type Change, listChanges } from "./changes.ts";
import { fetchFlags } from "./fetch.ts";
import { type Git, gitError, objectId } from "./git.ts";
import { type Remote, talk } from "./remote.ts";
import { deletedMode, submoduleMode } from "./tree.ts";

/** One path of a tree: an object that the remote has, a text that it lacks, or a removal (`sha` is null). */
export type Entry = { path: string; mode: string } & ({ sha: string | null } | { content: string });

/** Makes objects on the remote, and signs the commits. It moves no ref. */
export interface Notary {
  blob(sha: string, content: Buffer): Promise<void>;
  tree(base: string, entries: Entry[]): Promise<string>;
  commit(commit: { message: string; tree: string; parents: string[] }): Promise<string>;
}

/** Text travels inside a tree's request, so that a commit costs two writes however many files it has. */
const lot = { entries: 500, characters: 2 ** 21, fileBytes: 2 ** 19 };

/** Makes signed copies of local commits. */
export class Signer {
  readonly #git: Git;
  readonly #remote: Remote;

  constructor(git: Git, remote: Remote) {
    this.#git = git;
    this.#remote = remote;
  }

  /** A commit with the same tree and message, and with `onto` for its first parent. It is here once this returns. */
  async copy(notary: Notary, commit: string, onto: string): Promise<string> {
    const { tree, parents: own, message } = await this.#read(commit);
    const parents = [onto, ...own.slice(1)];
    const built = await this.#sendTree(notary, commit, own);
    if (built !== tree) throw new Fault("signing_failed", `GitHub built the tree ${built}, and not ${tree}.`);

    const signed = await notary.commit({ message, tree, parents });
    await this.fetch(signed);
    const copy = await this.#read(signed);
    if (copy.tree === tree && copy.parents.join() === parents.join()) return signed;
    throw new Fault("signing_failed", `GitHub's commit ${signed} has another tree or other parents than ${commit}.`);
  }

  async fetch(commit: string): Promise<void> {
    const args = ["fetch", ...fetchFlags, "--", this.#remote.url, objectId(commit)];
    const exit = await talk(this.#git, this.#remote, args);
    if (exit.code !== 0) throw gitError(args, exit);
  }

  async #read(commit: string): Promise<{ tree: string; parents: string[]; message: string }> {
    const record = await this.#git.run(["log", "-1", "--format=%T%x00%P%x00%B", objectId(commit)]);
    const [tree = "", parents = "", message = ""] = record.split("\0");
    return { tree, parents: parents.split(" "), message };
  }

  async #sendTree(notary: Notary, commit: string, parents: string[]): Promise<string> {
    const { parent, changes } = await this.#nearest(commit, parents);
    const listing = await this.#git.run(["rev-list", "--objects", "--no-object-names", commit, "--not", ...parents]);
    const lacking = new Set(listing.split("\n"));

    const entries: Entry[] = [];
    for (const change of changes) entries.push(await this.#entry(notary, change, lacking));
    let { tree } = await this.#read(parent);
    for (const some of inLots(entries)) tree = await notary.tree(tree, some);
    return tree;
  }

  /** The parent that differs least. Removals come first, so that a file can take a folder's place. */
  async #nearest(commit: string, parents: string[]): Promise<{ parent: string; changes: Change[] }> {
    const sides = await Promise.all(
      parents.map(async (parent) => {
        const changes = await listChanges(this.#git, parent, commit);
        return { parent, changes: changes.sort((one, other) => Number(one.mode) - Number(other.mode)) };
      }),
    );
    return sides.reduce((best, side) => (side.changes.length < best.changes.length ? side : best));
  }

  async #entry(notary: Notary, { path, mode, blob }: Change, lacking: Set<string>): Promise<Entry> {
    if (mode === deletedMode) return { path, mode: "100644", sha: null };
    if (mode === submoduleMode || !lacking.has(blob)) return { path, mode, sha: blob };
    const content = await buffer(this.#git.stream(["cat-file", "blob", blob], ""));
    const isText = content.length <= lot.fileBytes && isUtf8(content) && !content.includes(0);
    if (isText) return { path, mode, content: content.toString() };
    await notary.blob(blob, content);
    return { path, mode, sha: blob };
  }
}

function* inLots(entries: Entry[]): Iterable<Entry[]> {
  let some: Entry[] = [];
  let characters = 0;
  for (const entry of entries) {
    some.push(entry);
    characters += "content" in entry ? entry.content.length : 0;
    if (some.length < lot.entries && characters < lot.characters) continue;
    yield some;
    [some, characters] = [[], 0];
  }
  if (some.length > 0) yield some;
}
