/** A commit of a cached repository, offered in two forms so that each kind of computer can take the cheaper. */
export interface Checkout {
  commit: string;
  /** The name that the computer's work tree gives its branch. */
  branch: string;
  /** The host's git object folder, for a computer that can borrow it read-only. */
  objects: string;
  /** A git pack of the commit and its history, for a computer that cannot. It may leave out those of `had`. */
  pack(had?: string): AsyncIterable<Uint8Array>;
  /** Each file of the commit. */
  entries?(): PromiseLike<{ path: string; mode: string; blob: string }[]>;
  /** Fetches what the commit only points at. Undefined if it points at nothing. */
  extras?(): PromiseLike<Extras | undefined>;
}

export interface Extras {
  /** Each comes after the one that holds it. */
  submodules: Submodule[];
  /** A git pack of the submodules' commits. */
  pack(): AsyncIterable<Uint8Array>;
  /** The names, in `largeObjectsFolder`, of the files that Git LFS keeps. */
  largeObjects: string[];
}

export interface Submodule {
  /** From the top of the work tree. */
  path: string;
  commit: string;
}

/** Where, inside `objects`, each large file's content is, named by its SHA-256. */
export const largeObjectsFolder = "lfs";
