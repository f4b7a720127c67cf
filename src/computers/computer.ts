import type { Checkout } from "../core/checkout.ts";
import type { Evidence } from "../core/kept.ts";

/** Where things are, as a program inside any computer sees them. */
export const places = {
  workspace: "/workspace",
  home: "/home/agent",
  packet: "/home/agent/packet",
  /** The checkout's git objects, which the agent cannot change. */
  objects: "/opt/objects",
} as const;

/** How much of a command's output, or of a process's stderr, is kept. */
export const tailBytes = 64 * 1024;

/** A process's line is cut to this length, so that an endless one cannot fill the host's memory. */
export const maxLineBytes = 16 * 1024 * 1024;

export interface ComputerSpec {
  /**
   * Deterministic, at most 63 of `[a-z0-9-]`, with no `-` at either end.
   * Creating a name again replaces the computer that had it.
   */
  name: string;
  /** Whose it is, for an admin who looks at the server. Values are at most 63 of `[A-Za-z0-9._-]`. */
  tags?: Readonly<Record<string, string>>;
  /** In place of the deployment's, for a kind of computer that has images. */
  image?: string;
  /** Without one, the workspace is empty and the repository is out of reach. */
  checkout: Checkout | undefined;
  /** Hosts that it may reach besides the gateway: `example.org` or `*.example.org`. */
  allowedHosts: readonly string[];
  /**
   * The key of a warm start. The workspace and the home begin as a private copy of it, and `checkOutScript` then moves
   * the work tree to `checkout`, which has no extras. If nothing is kept under the key, the computer starts cold.
   */
  from?: string;
}

export interface Computers {
  /** Throws a `Fault` with the remedy if computers of this kind cannot be isolated here. */
  verify(): Promise<void>;
  create(spec: ComputerSpec): Promise<Computer>;
  /** Works from any process that can reach the computer. Undefined if it is gone. */
  open(name: string): Promise<Computer | undefined>;
  /** The name of every computer that has not been released. */
  list(): Promise<string[]>;
  /** Everything that is where computers are, whoever put it there. */
  survey(): Promise<Workspace[]>;
  /** Frees what this process holds open. Releases no computer. */
  close(): Promise<void>;
  /** Absent if this kind of computer keeps nothing, so that each starts cold. */
  readonly warmStarts?: WarmStarts;
}

/** Workspaces and homes that new computers can begin with. A key has the form of a computer's name. */
export interface WarmStarts {
  /**
   * Halts the computer of this name, keeps its files under the key, and releases it. What is kept is whole or absent,
   * whenever this is interrupted. If the key is taken, either's files may stay. Its `/tmp` reaches no other computer.
   */
  keep(name: string, key: string): Promise<void>;
  /** Those that a computer can begin with. */
  list(): Promise<WarmStart[]>;
  /** Withdraws these, and frees what nothing needs, a crash's remains included. No computer loses a file by it. */
  drop(keys: readonly string[]): Promise<void>;
}

export interface WarmStart {
  key: string;
  /** In milliseconds since 1970. */
  keptAt: number;
}

/** A computer, or something in a computer's place, as clean-up sees it. */
export interface Workspace extends Evidence {
  /** The host's folder of git objects that it borrows. */
  borrows?: string;
  /** Records that it holds the only copy of some work. Enough of those stop a repository's attempts. */
  strand(): Promise<void>;
  /** Removes it, whoever's it is, and follows no link. */
  remove(): Promise<void>;
}

export interface Computer {
  readonly name: string;
  /** The gateway's origin, from inside. */
  readonly gatewayUrl: string;
  /** Runs a bash command in the workspace, as the agent's user, and waits for it. It may throw `FullDisk`. */
  run(command: string, options?: RunOptions): Promise<Exit>;
  /** Starts a detached bash command in the workspace that reads a FIFO and writes a file. */
  start(name: string, command: string, env?: Environment): Promise<Process>;
  /** The process that `start` gave this name, whichever worker started it. */
  attach(name: string): Process;
  /** Writes files by absolute path, making their folders. */
  write(files: Readonly<Record<string, string | Uint8Array>>): Promise<void>;
  /** Undefined if there is no such file. Reads at most `maxBytes`. */
  read(path: string, maxBytes: number): Promise<Uint8Array | undefined>;
  /** The hosts that it tried to reach and was refused, each once. Untrusted text. */
  refusedHosts(): Promise<string[]>;
  /** Ends every process, daemons included. Files stay, and commands can still be run. */
  halt(): Promise<void>;
  /** Ends every process and removes the computer. Safe to repeat. */
  release(): Promise<void>;
}

export type Environment = Readonly<Record<string, string>>;

export interface RunOptions {
  env?: Environment;
  timeoutMs?: number;
  /** Ends the command, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Exit {
  /** Null if the command was killed or timed out. */
  code: number | null;
  /** The tail of its stdout and stderr. */
  output: string;
}

export interface Process {
  /** Writes one line to its stdin. Rejects, and never hangs, if the process has ended. */
  send(line: string): Promise<void>;
  /** Whole lines of its stdout, from a byte offset, as they come. Ends when it has exited, or on the signal. */
  lines(offset: number, signal: AbortSignal): AsyncIterable<Line>;
  /** The tail of its stderr. */
  errors(): Promise<string>;
}

export interface Line {
  text: string;
  /** The offset just past this line. */
  next: number;
}
