import { execa } from "execa";
import { LRUCache } from "lru-cache";

interface RunOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  reject?: boolean;
}

export interface RefChange {
  ref: string;
  before: string | undefined;
  after: string | undefined;
}

/** A repository on disk. Its refs are kept in memory, and what cannot change is asked of git only once. */
export class BareRepository {
  readonly path: string;
  refs = new Map<string, string>();
  readonly #answers = new LRUCache<string, Buffer>({ maxSize: 64 * 2 ** 20, sizeCalculation: (it) => it.length + 100 });
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    this.path = path;
  }

  branch(name: string): string | undefined {
    return this.refs.get(`refs/heads/${name}`);
  }

  isBranchTip(sha: string): boolean {
    return [...this.refs].some(([ref, tip]) => tip === sha && ref.startsWith("refs/heads/"));
  }

  /** Finds a ref by its full or short name. */
  qualify(name: string): string | undefined {
    return [name, `refs/${name}`, `refs/heads/${name}`, `refs/tags/${name}`].find((ref) => this.refs.has(ref));
  }

  run(args: string[], { env, ...options }: RunOptions = {}): Promise<{ stdout: Uint8Array; failed: boolean }> {
    return execa("git", args, {
      ...options,
      encoding: "buffer",
      stripFinalNewline: false,
      env: { GIT_DIR: this.path, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", ...env },
    });
  }

  async text(args: string[], options?: RunOptions): Promise<string> {
    const { stdout } = await this.run(args, options);
    return Buffer.from(stdout).toString().trim();
  }

  /** For a command that names objects by their ids, so that its answer never changes. */
  async recall(...args: string[]): Promise<Buffer> {
    const key = args.join("\0");
    const answer = this.#answers.get(key) ?? Buffer.from((await this.run(args)).stdout);
    this.#answers.set(key, answer);
    return answer;
  }

  /** Writes take turns, so that each change to a ref is credited to whoever made it. */
  exclusively<T>(write: () => Promise<T>): Promise<T> {
    const result = this.#lastWrite.then(write);
    this.#lastWrite = Promise.allSettled([result]);
    return result;
  }

  async reloadRefs(): Promise<RefChange[]> {
    const listing = await this.text(["for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"]);
    const old = this.refs;
    this.refs = new Map([...listing.matchAll(/^(.+) (\w+)$/gm)].map(([, ref = "", sha = ""]) => [ref, sha]));
    return [...new Set([...old.keys(), ...this.refs.keys()])]
      .map((ref) => ({ ref, before: old.get(ref), after: this.refs.get(ref) }))
      .filter(({ before, after }) => before !== after);
  }
}
