import { mkdir } from "node:fs/promises";
import { execa } from "execa";
import { type Environment, Git } from "./git.ts";

/** A bare repository on disk, made on first use and mended after a crash. */
export class Store {
  readonly folder: string;
  /** Run git under this to change refs. Objects need no lock. The kernel frees it when its holder dies. */
  readonly lock: readonly string[];
  readonly #git: Git;
  readonly #env: Environment;
  #submodules: Store | undefined;
  #prepared: Promise<void> | undefined;

  constructor(folder: string, env: Environment) {
    this.folder = folder;
    this.lock = ["flock", folder];
    this.#git = new Git(folder, env);
    this.#env = env;
  }

  /** Apart from this one, which computers borrow whole. The right to read a submodule can end. */
  get submodules(): Store {
    this.#submodules ??= new Store(`${this.folder}-submodules`, this.#env);
    return this.#submodules;
  }

  async open(): Promise<Git> {
    this.#prepared ??= this.#prepare().catch((error: unknown) => {
      this.distrust();
      throw error;
    });
    await this.#prepared;
    return this.#git;
  }

  /** Has the next `open` clear up after a git that may have been killed. */
  distrust(): void {
    this.#prepared = undefined;
  }

  async #prepare(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const leftovers = ["(", "-name", "*.lock", "-o", "-name", "tmp_pack_*", ")"];
    await execa("flock", [this.folder, "find", this.folder, "-ignore_readdir_race", ...leftovers, "-delete"]);
    await this.#git.run(["init", "--bare", "--quiet", "--template="], { under: this.lock });
  }
}
