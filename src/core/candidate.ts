/** The change that an attempt produced, as data. */
export interface Candidate {
  /** The commit that the attempt started from. */
  base: string;
  /** The tree that the patch must yield. The host checks it. */
  tree: string;
  /** A binary git patch from `base` to `tree`; empty when nothing changed. It holds LFS files as content. */
  patch: Uint8Array;
}
