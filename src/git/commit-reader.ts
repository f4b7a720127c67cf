import { type Change, listChanges } from "./changes.ts";
import { type Git, objectId } from "./git.ts";
import { contentBehind } from "./lfs/objects.ts";
import { mergeTrees } from "./merge.ts";
import { workflowsFolder } from "./protected-paths.ts";
import { present, readBlobs, readStart } from "./read.ts";

/** A path that a commit changes. */
export interface Touched extends Change {
  /** Undefined if the commit deletes it. */
  content: Buffer | undefined;
  /** Its blob in each parent that has it. */
  earlier: string[];
}

/** Reads what one commit brings. */
export class CommitReader {
  readonly #git: Git;
  readonly #commit: string;
  readonly #onto: string;
  readonly #merges: string | undefined;

  constructor(git: Git, commit: string, onto: string, merges?: string) {
    this.#git = git;
    this.#commit = objectId(commit);
    this.#onto = objectId(onto);
    this.#merges = merges && objectId(merges);
  }

  /** The limits on a candidate bound what this holds in memory. */
  async touched(): Promise<Touched[]> {
    const ours = await this.#changes(this.#onto);
    const changes = this.#merges ? await this.#ofMerge(ours, this.#merges) : ours;
    const before = new Map(ours.map(({ path, oldBlob }) => [path, oldBlob]));
    const contents = await readBlobs(
      this.#git,
      changes.flatMap(({ blob }) => present(blob) ?? []),
    );
    return changes.map((change) => ({
      ...change,
      content: contents.get(change.blob),
      earlier: [...new Set([change.oldBlob, before.get(change.path) ?? "0"])].flatMap((blob) => present(blob) ?? []),
    }));
  }

  /** For an LFS pointer, its object. */
  behind(content: Buffer): Promise<Buffer> {
    return contentBehind(this.#git, content);
  }

  /** Empty for a submodule's commit, which is not here. */
  async blob(id: string): Promise<Buffer> {
    return this.behind((await readBlobs(this.#git, [id])).get(id) ?? Buffer.alloc(0));
  }

  /** One path's diff against the parent, or for a merge the base: all of it, or at least this many bytes. */
  diff(path: string, bytes: number): Promise<string> {
    const command = [
      "--literal-pathspecs",
      "diff-tree",
      "-r",
      "-p",
      "--no-renames",
      this.#merges ?? this.#onto,
      this.#commit,
    ];
    return readStart(this.#git.stream([...command, "--", path], ""), bytes);
  }

  /** Whether this commit or the base has any. A base that is not here yet is taken to. */
  async hasWorkflows(baseHead: string): Promise<boolean> {
    const listings = await Promise.all(
      [this.#commit, objectId(baseHead)].map((commit) =>
        this.#git.attempt(["ls-tree", "-z", "--name-only", commit, "--", `${workflowsFolder}/`]),
      ),
    );
    return listings.some(({ code, stdout }) => code !== 0 || /\.ya?ml\0/i.test(stdout));
  }

  /** What differs from the base and is the merge's own doing: it is new to the branch, or it drops what the base brought. */
  async #ofMerge(ours: Change[], base: string): Promise<Change[]> {
    const { tree } = await mergeTrees(this.#git, this.#onto, base);
    const [theirs, byHand] = await Promise.all([this.#changes(base), this.#changes(tree)]);
    const own = new Set([...ours, ...byHand].map(({ path }) => path));
    return theirs.filter(({ path }) => own.has(path));
  }

  #changes(parent: string): Promise<Change[]> {
    return listChanges(this.#git, parent, this.#commit);
  }
}
