import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Fault } from "../core/problem.ts";
import { Answers } from "./answers.ts";
import { type Environment, Git, lockOn } from "./git.ts";
import type { Remote } from "./remote.ts";

/** Names the GitHub that a store came from. It is written after the first fetch, so an interrupted clone lacks it. */
export const originFile = "origin";

export function submodulesFolder(folder: string): string {
  return `${folder}-submodules`;
}

/** A bare repository on disk, made on first use, and mended after a crash or an eviction. */
export class Store {
  readonly folder: string;
  /** Run git under this to change refs. Objects need no lock. The kernel frees it when its holder dies. */
  readonly lock: readonly string[];
  readonly #git: Git;
  readonly #env: Environment;
  readonly #use: () => Promise<void>;
  #submodules: Store | undefined;
  #prepared: Promise<void> | undefined;

  /** `use` comes before every use, and holds off eviction. */
  constructor(folder: string, env: Environment, use: () => Promise<void>) {
    this.folder = folder;
    this.lock = lockOn(folder);
    this.#git = new Git(folder, env);
    this.#env = env;
    this.#use = use;
  }

  /** Apart from this one, which computers borrow whole. The right to read a submodule can end. */
  get submodules(): Store {
    this.#submodules ??= new Store(submodulesFolder(this.folder), this.#env, this.#use);
    return this.#submodules;
  }

  async open(): Promise<Git> {
    await this.#use();
    const prepared = this.#ready();
    await prepared;
    if (existsSync(join(this.folder, "HEAD"))) return this.#git;
    if (this.#prepared === prepared) this.distrust();
    await this.#ready();
    return this.#git;
  }

  /** Opens it to fetch or push. An id names a repository only on one GitHub, so any other is refused. */
  async openFor(remote: Remote): Promise<Git> {
    const git = await this.open();
    const known = await readFile(join(this.folder, originFile), "utf8").catch(() => "");
    if (known && known !== originOf(remote)) {
      throw new Fault("cache_origin_changed", `It came from ${known}, and not from ${originOf(remote)}.`);
    }
    return git;
  }

  async fetchedFrom(remote: Remote): Promise<void> {
    const file = join(this.folder, originFile);
    if (!existsSync(file)) await writeFile(file, originOf(remote));
  }

  /** Has the next `open` clear up after a git that may have been killed. */
  distrust(): void {
    this.#prepared = undefined;
  }

  #ready(): Promise<void> {
    this.#prepared ??= this.#prepare().catch((error: unknown) => {
      this.distrust();
      throw error;
    });
    return this.#prepared;
  }

  async #prepare(): Promise<void> {
    this.#git.answers = new Answers();
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const leftovers = ["(", "-name", "*.lock", "-o", "-name", "tmp_pack_*", ")"];
    const [flock = "", ...turn] = this.lock;
    await execa(flock, [...turn, "find", this.folder, "-ignore_readdir_race", ...leftovers, "-delete"]);
    await this.#git.run(["init", "--bare", "--quiet", "--template="], { under: this.lock });
  }
}

/** Without the path, which a rename changes. */
function originOf({ url }: Remote): string {
  return URL.canParse(url) ? new URL(url).origin : "file://";
}
