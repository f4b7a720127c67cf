import { doneSet, landedAttempts } from "../../src/core/footers.ts";
import type { Branch } from "../../src/core/state.ts";

export interface BaseCommit {
  sha: string;
  /** Whether the checks fail on it. */
  red: boolean;
  /** Whether it conflicts with a branch that lacks it. */
  clashes: boolean;
}

/** A commit that the base lacks. */
export interface Commit {
  sha: string;
  message: string;
  parent: Commit | undefined;
  /** The newest commit of the base that it holds. */
  fork: BaseCommit;
  /** Whether the branch's own changes fail the checks. */
  red: boolean;
  /** Two changes to one file conflict. */
  file?: number;
  issue?: number;
  attempt?: string;
  reverts?: Commit;
}

/** Oldest first. */
export function lineOf(head: Commit | undefined): Commit[] {
  return head ? [...lineOf(head.parent), head] : [];
}

/** The commits that deliver an issue and are not reverted. It reads no message, unlike the core. */
export function deliveries(head: Commit | undefined) {
  const line = lineOf(head);
  return line.filter((commit) => commit.issue && !line.some(({ reverts }) => reverts === commit));
}

export function isGreen({ red, fork }: Commit) {
  return !red && !fork.red;
}

export class Git {
  base: BaseCommit = { sha: "base-0", red: false, clashes: false };
  readonly bases = [this.base];
  head: Commit | undefined;
  readonly #commits = new Map<string, Commit>();

  /** As in git, the same content on the same parent is the same commit. */
  commit(fields: Omit<Commit, "sha">) {
    const key = `${fields.parent?.sha} ${fields.fork.sha} ${fields.message}`;
    const sha = (this.#commits.size + 1).toString(16).padStart(8, "0");
    const commit = this.#commits.get(key) ?? { ...fields, sha };
    this.#commits.set(key, commit);
    return commit;
  }

  find(sha: string | undefined) {
    return [...this.#commits.values()].find((commit) => commit.sha === sha);
  }

  moveBase(fields: Omit<BaseCommit, "sha">) {
    this.base = { ...fields, sha: `base-${this.bases.length}` };
    this.bases.push(this.base);
  }

  conflicts({ fork }: Commit, base: BaseCommit) {
    return this.bases.slice(this.bases.indexOf(fork) + 1, this.bases.indexOf(base) + 1).some(({ clashes }) => clashes);
  }

  /** As `describeBranch` does. */
  describe(head: Commit | undefined, base = this.base): Branch {
    const line = lineOf(head);
    return {
      head: head?.sha,
      done: Object.fromEntries(doneSet(line)),
      landed: landedAttempts(line),
      fork: head?.fork.sha,
      ...(head && this.conflicts(head, base) && { conflictsWith: base.sha }),
    };
  }
}
