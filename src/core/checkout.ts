/** A commit of a cached repository, offered in two forms so that each kind of computer can take the cheaper. */
export interface Checkout {
  commit: string;
  /** The name that the computer's work tree gives its branch. */
  branch: string;
  /** The host's git object folder, for a computer that can borrow it read-only. */
  objects: string;
  /** A git pack of the commit and its history, for a computer that cannot. */
  pack(): AsyncIterable<Uint8Array>;
}
