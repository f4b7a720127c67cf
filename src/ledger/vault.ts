import type { Artifacts } from "../artifacts/artifacts.ts";
import { type End, type Flaw, format, isNewer, type Link, Links, parsed } from "./chain.ts";

export type Store = Pick<Artifacts, "load" | "save">;

/** Its name is no target's, so retention never deletes it. */
const folder = "receipts";

/** The chains that have left Redis for the artifact store. */
export class Vault {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** A file is named by its chain's end, so a slow writer cannot put an older chain over a newer one. */
  keep(id: string, end: End, links: Link[]): Promise<void> {
    return this.keepBeside(id, nameOf(end), { links });
  }

  /** As bytes, since redacting it as text would break the hashes. */
  keepBeside(id: string, name: string, contents: object): Promise<void> {
    return this.#store.save(folder, `${id}/${name}.json`, Buffer.from(JSON.stringify({ format, id, ...contents })));
  }

  /** Not verified. */
  async links(id: string, end: End): Promise<Link[] | Flaw> {
    const bytes = await this.#store.load(folder, `${id}/${nameOf(end)}.json`);
    const file = bytes && parsed(new TextDecoder().decode(bytes));
    if (isNewer(file)) return { code: "format_newer", link: 1 };
    return Links.safeParse(file?.links).data ?? { code: "archive_unreadable", link: 1 };
  }
}

export function nameOf({ seq, hash }: End): string {
  return `${seq}-${hash.slice(0, 16)}`;
}
