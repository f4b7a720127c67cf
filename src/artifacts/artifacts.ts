import { resolve } from "node:path";
import { arrayBuffer } from "node:stream/consumers";
import { Disk } from "flydrive";
import type { DriverContract } from "flydrive/types";
import { AtomicDriver } from "./atomic-driver.ts";

/** The files that runs leave behind: packets, logs, candidates and audits. */
export interface Artifacts {
  /** All or nothing. Saving a name again replaces it. */
  save(attempt: string, name: string, data: string | Uint8Array): Promise<void>;
  load(attempt: string, name: string): Promise<Uint8Array | undefined>;
  /** The names of the files that are directly in a folder. */
  list(folder: string): Promise<string[]>;
  /** The folders at the top. */
  folders(): Promise<string[]>;
  /** Deletes a folder and all that is in it. */
  remove(folder: string): Promise<void>;
}

/** What every kind of storage keeps exactly as it is written. */
const plainSegment = /^[\w-]+(\.[\w-]+)*$/;

export function openArtifacts(folder: string): Artifacts {
  return artifactsOn(new AtomicDriver(resolve(folder)));
}

export function artifactsOn(driver: DriverContract): Artifacts {
  const disk = new Disk(driver);

  async function entries(folder: string, files: boolean): Promise<string[]> {
    const names: string[] = [];
    let paginationToken: string | undefined;
    do {
      const page = await disk.listAll(folder, { paginationToken });
      for (const { isFile, name } of page.objects) if (isFile === files && plainSegment.test(name)) names.push(name);
      paginationToken = page.paginationToken;
    } while (paginationToken);
    return names;
  }

  return {
    async save(attempt: string, name: string, data: string | Uint8Array): Promise<void> {
      // As bytes, since the AWS SDK takes empty text for a stream of unknown length.
      await disk.put(keyOf(attempt, name), typeof data === "string" ? Buffer.from(data) : data);
    },
    async load(attempt: string, name: string): Promise<Uint8Array | undefined> {
      const key = keyOf(attempt, name);
      if (!(await disk.exists(key))) return undefined;
      // Not `getBytes`, which answers for an empty file with 64 KiB of this process's memory.
      return new Uint8Array(await arrayBuffer(await disk.getStream(key)));
    },
    list: (folder) => entries(folder, true),
    folders: () => entries("/", false),
    async remove(folder: string): Promise<void> {
      // Past `Disk`, which drops the slash. Without it, a bucket would also lose each folder whose name begins so.
      await driver.deleteAll(`${keyOf(folder)}/`);
    },
  };
}

function keyOf(...path: string[]): string {
  const key = path.join("/");
  if (key.split("/").every((segment) => plainSegment.test(segment))) return key;
  throw new TypeError(`Cannot store ${JSON.stringify(key)}: use letters, digits, "_" and "-", joined by "." or "/"`);
}
