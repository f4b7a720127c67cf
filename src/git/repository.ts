import type { Candidate } from "../core/candidate.ts";
import type { Checkout } from "../core/checkout.ts";
import type { Commit } from "../core/footers.ts";
import type { Edit } from "../core/tampering.ts";
import { type Admission, admit } from "./admit.ts";
import { checkoutOf } from "./checkout.ts";
import { type BuiltCommit, buildCommit, type CommitRequest } from "./commit.ts";
import { fetchCommit, fetchHeads, type Heads } from "./fetch.ts";
import { objectId } from "./git.ts";
import { upload } from "./lfs/transfer.ts";
import { type Merged, mergeAsCandidate, mergeTrees } from "./merge.ts";
import { type PushOutcome, type PushRequest, push } from "./push.ts";
import { listEdits, listFiles, listRoot, type PlainFile, readBlobs, readText } from "./read.ts";
import type { Remote } from "./remote.ts";
import type { Store } from "./store.ts";

/** The host's copy of one repository. It has no work tree, so nothing in it is ever run. */
export class Repository {
  readonly #store: Store;
  readonly #remote: Remote;

  constructor(store: Store, remote: Remote) {
    this.#store = store;
    this.#remote = remote;
  }

  /** The head of each branch at one moment, or undefined where there is no such branch. */
  fetch(branches: readonly string[]): Promise<Heads> {
    return fetchHeads(this.#store, this.#remote, branches);
  }

  /** Whether the commit is here with all its files and history. An interrupted fetch can leave less. */
  async has(commit: string): Promise<boolean> {
    const git = await this.#store.open();
    // Whatever the refs are, what was whole stays whole.
    return git.recall(["rev-list", "--quiet", "--objects", objectId(commit), "--not", "--all"]).then(
      () => true,
      () => false,
    );
  }

  checkout(commit: string, branch: string): Checkout {
    return checkoutOf(this.#store, this.#remote, commit, branch);
  }

  /** The commits of `head` that `base` lacks, oldest first. */
  async commitsBetween(base: string, head: string): Promise<Commit[]> {
    const git = await this.#store.open();
    const range = `${objectId(base)}..${objectId(head)}`;
    const log = await git.recall(["log", "-z", "--topo-order", "--reverse", "--format=%H%B", range]);
    const entries = log.split("\0").slice(0, -1);
    return entries.map((entry) => ({ sha: entry.slice(0, 40), message: entry.slice(40).trimEnd() }));
  }

  /** The newest commit that both have. Undefined if they share none. */
  async fork(base: string, head: string): Promise<string | undefined> {
    const git = await this.#store.open();
    return git.recall(["merge-base", objectId(base), objectId(head)]).catch(() => undefined);
  }

  async root(commit: string): Promise<Map<string, string>> {
    return listRoot(await this.#store.open(), commit);
  }

  async text(blob: string): Promise<string> {
    return readText(await this.#store.open(), blob);
  }

  async files(commit: string, folders: readonly string[]): Promise<PlainFile[] | undefined> {
    return listFiles(await this.#store.open(), commit, folders);
  }

  async blobs(ids: readonly string[]): Promise<Map<string, Buffer>> {
    return readBlobs(await this.#store.open(), ids);
  }

  async edits(from: string, to: string): Promise<Edit[]> {
    return listEdits(await this.#store.open(), from, to);
  }

  async conflicts(ours: string, theirs: string): Promise<boolean> {
    return (await mergeTrees(await this.#store.open(), ours, theirs)).conflicts !== undefined;
  }

  async merge(ours: string, theirs: string): Promise<Candidate & Merged> {
    return mergeAsCandidate(await this.#store.open(), ours, theirs);
  }

  /** Turns a candidate into git objects, or throws a `Fault`. */
  async admit(candidate: Candidate): Promise<Admission> {
    return admit(await this.#store.open(), candidate).catch(async (error: unknown) => {
      // After an eviction, or on another worker, its base may be one that no fetched branch leads to.
      if ((await this.has(candidate.base)) || !(await fetchCommit(this.#store, this.#remote, candidate.base)))
        throw error;
      return admit(await this.#store.open(), candidate);
    });
  }

  /** The same request always gives the same commit, so a retry makes no second one. */
  async commit(request: CommitRequest): Promise<BuiltCommit> {
    const { large } = await this.admit(request.candidate);
    return buildCommit(await this.#store.open(), request, large);
  }

  async push(request: PushRequest): Promise<PushOutcome> {
    const git = await this.#store.openFor(this.#remote);
    await upload(git, this.#remote, request.sha);
    return push(git, this.#remote, request);
  }
}
