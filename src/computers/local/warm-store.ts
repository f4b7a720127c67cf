import { randomUUID } from "node:crypto";
import { link, lstat, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import type { WarmStart, WarmStarts } from "../computer.ts";
import { checkedName, isName } from "../name.ts";
import { removeFolder, removeTree } from "./folder.ts";
import { ifMissing } from "./if-missing.ts";
import { keptFolders, type Layout, layoutAt, layoutOf } from "./layout.ts";
import type { Sandboxes } from "./sandboxes.ts";

/**
 * This machine's warm starts. Each is a folder in `files/` that never changes, and lasts while a ticket names it.
 * One ticket is in `keys/`, and each computer that needs the folder has a hard link to that one.
 * A link is made at once or not at all, so processes need no lock, and a crash leaves nothing half offered.
 */
export class WarmStore implements WarmStarts {
  readonly #computers: string;
  readonly #keys: string;
  readonly #files: string;
  readonly #sandboxes: Sandboxes;

  constructor(computers: string, sandboxes: Sandboxes) {
    this.#computers = computers;
    this.#keys = join(dirname(computers), "warm-starts/keys");
    this.#files = join(dirname(computers), "warm-starts/files");
    this.#sandboxes = sandboxes;
  }

  async keep(name: string, key: string): Promise<void> {
    const layout = layoutOf(this.#computers, name);
    const offer = join(this.#keys, checkedName(key));
    const id = randomUUID();
    const folder = join(this.#files, id);
    // This fails for a layered computer, whose folders hold only its changes.
    await writeFile(layout.ticket, id, { flag: "wx" });
    // With no spec, it is no longer taken for a computer that has its files.
    await rm(layout.spec);
    await this.#sandboxes.halt(layout);

    for (const path of [this.#keys, folder]) await mkdir(path, { recursive: true, mode: 0o700 });
    for (const part of keptFolders) await rename(join(layout.root, part), join(folder, part));
    // Otherwise a power cut could leave the key on empty files.
    await execa("sync", ["--file-system", folder]);
    await link(layout.ticket, offer).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EEXIST") throw error;
    });
    await removeFolder(layout, () => this.#sandboxes.halt(layout));
  }

  async list(): Promise<WarmStart[]> {
    const offers = (await namesIn(this.#keys)).filter(isName).map(async (key) => {
      const ticket = await lstat(join(this.#keys, key)).catch(ifMissing(undefined));
      return ticket ? [{ key, keptAt: ticket.mtimeMs }] : [];
    });
    return (await Promise.all(offers)).flat();
  }

  async drop(keys: readonly string[]): Promise<void> {
    for (const key of keys) await rm(join(this.#keys, checkedName(key)), { force: true });
    const ids = await namesIn(this.#files);
    if (ids.length === 0) return;
    // A ticket goes from its maker to the keys, and from there to computers. Looking in that order misses none.
    const needed = [...(await this.#held()), ...(await this.#offered()), ...(await this.#held())];
    const unneeded = ids.filter((id) => !needed.includes(id));
    if (unneeded.length > 0) await removeTree(...unneeded.map((id) => join(this.#files, id)));
  }

  /** Gives a computer a ticket, if anything is kept under the key. */
  async lend(key: string, layout: Layout): Promise<void> {
    await link(join(this.#keys, checkedName(key)), layout.ticket).catch(ifMissing(undefined));
  }

  /** The folder that a computer's ticket names. */
  async lentTo(layout: Layout): Promise<string | undefined> {
    const id = await readTicket(layout.ticket);
    return id ? join(this.#files, id) : undefined;
  }

  async #held(): Promise<string[]> {
    const names = await namesIn(this.#computers);
    return Promise.all(names.map((name) => readTicket(layoutAt(join(this.#computers, name)).ticket)));
  }

  async #offered(): Promise<string[]> {
    return Promise.all((await namesIn(this.#keys)).map((key) => readTicket(join(this.#keys, key))));
  }
}

/** Where there can be no overlay. The file system shares the blocks if it can, and the ticket goes back. */
export async function copyWarmStart(folder: string, layout: Layout): Promise<void> {
  await execa("cp", [
    "--archive",
    "--reflink=auto",
    "--",
    ...keptFolders.map((part) => join(folder, part)),
    layout.root,
  ]);
  await rm(layout.ticket);
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(ifMissing([]));
}

/** Empty if there is none, as in a stranger's file or folder among the computers. */
function readTicket(path: string): Promise<string> {
  return readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (["ENOENT", "ENOTDIR", "EISDIR", "EACCES", "ELOOP"].includes(error.code ?? "")) return "";
    throw error;
  });
}
