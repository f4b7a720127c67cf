import { execa } from "execa";
import { Answers } from "./answers.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Environment;
  /** Passed through the environment, so a secret in it is in no file and no process listing. */
  config?: Readonly<Record<string, string>>;
  /** A command that runs git in its turn, such as `flock FILE`. */
  under?: readonly string[];
}

export interface GitExit {
  /** Undefined if git could not start, or was killed. */
  code: number | undefined;
  stdout: string;
  stderr: string;
}

const timeLimitSeconds = 300;
const timedOut = 124;
/** Unlike a signal to git alone, `timeout` also ends git's helpers, and does so after Factory has died too. */
const timeLimit = ["timeout", "--kill-after=5", `${timeLimitSeconds}`];

/** Runs a command in its turn. It waits somewhat longer than the holder's git may take. */
export function lockOn(folder: string): string[] {
  return ["flock", "--timeout", `${timeLimitSeconds + 10}`, "--conflict-exit-code", `${timedOut}`, folder];
}

/** A stream goes at its reader's pace, which may be an upload's. */
const streamLimitMs = 15 * 60_000;

const fixedEnvironment = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

const fixedConfig = {
  "core.hooksPath": "/dev/null",
  "core.protectHFS": "true",
  "core.protectNTFS": "true",
  // Computers borrow objects that no ref may point at any more, so nothing is ever pruned.
  "gc.auto": "0",
  "maintenance.auto": "false",
};

/** Runs git on one bare repository, untouched by the host's configuration, hooks and environment. */
export class Git {
  readonly folder: string;
  /** Replaced whenever objects may have gone. */
  answers = new Answers();
  readonly #env: Environment;

  constructor(folder: string, env: Environment) {
    this.folder = folder;
    this.#env = { ...env, ...fixedEnvironment, GIT_DIR: folder };
  }

  /** What git printed. Throws if it failed. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    const exit = await this.attempt(args, options);
    if (exit.code !== 0) throw gitError(args, exit);
    return exit.stdout;
  }

  /** As `run`, for a command that names objects only by id, and so always prints the same. */
  recall(args: readonly string[]): Promise<string> {
    return this.answers.to(args, () => this.run(args));
  }

  /** For commands whose failure is an answer. */
  async attempt(args: readonly string[], options: GitOptions = {}): Promise<GitExit> {
    const [program = "", ...rest] = [...(options.under ?? []), ...timeLimit, "git", ...args];
    const { exitCode, stdout, stderr, originalMessage } = await execa(program, rest, {
      ...this.#surroundings(options),
      input: options.input ?? "",
      reject: false,
    });
    return { code: exitCode, stdout, stderr: stderr || (originalMessage ?? "") };
  }

  /** Git's output, as it comes. */
  stream(args: readonly string[], input: string): AsyncIterable<Uint8Array> {
    const git = execa("git", args, {
      ...this.#surroundings({}),
      input,
      buffer: { stdout: false },
      timeout: streamLimitMs,
    });
    return git.readable();
  }

  #surroundings(options: GitOptions): { cwd: string; env: Environment; extendEnv: false } {
    const config = asVariables({ ...fixedConfig, ...options.config });
    return { cwd: this.folder, env: { ...this.#env, ...options.env, ...config }, extendEnv: false };
  }
}

export function gitError([command]: readonly string[], { code, stdout, stderr }: GitExit): Error {
  if (code === timedOut) return new Error(`git ${command} took more than ${timeLimitSeconds} seconds`);
  return new Error(`git ${command} failed (${code}): ${stderr}\n${stdout.slice(0, 1000)}`.trim());
}

/** Keeps anything that git could read as an option or an expression off its command line. */
export function objectId(id: string): string {
  if (!/^[0-9a-f]{40}$/.test(id)) throw new TypeError(`Expected a full git object id, got ${JSON.stringify(id)}`);
  return id;
}

function asVariables(config: Readonly<Record<string, string>>): Environment {
  const entries = Object.entries(config);
  const variables = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${entries.length}` };
}
