import { resolve } from "node:path";
import { arrayBuffer } from "node:stream/consumers";
import { Disk } from "flydrive";
import { AtomicDriver } from "./atomic-driver.ts";

/** The files that runs leave behind: packets, logs, candidates and audits. */
export interface Artifacts {
  /** All or nothing. Saving a name again replaces it. */
  save(attempt: string, name: string, data: string | Uint8Array): Promise<void>;
  load(attempt: string, name: string): Promise<Uint8Array | undefined>;
  /** The names of the files that are directly in a folder. */
  list(folder: string): Promise<string[]>;
}

/** What every kind of storage keeps exactly as it is written. */
const plainSegment = /^[\w-]+(\.[\w-]+)*$/;

export function openArtifacts(folder: string): Artifacts {
  const disk = new Disk(new AtomicDriver(resolve(folder)));
  return {
    async save(attempt: string, name: string, data: string | Uint8Array): Promise<void> {
      await disk.put(keyOf(attempt, name), data);
    },
    async load(attempt: string, name: string): Promise<Uint8Array | undefined> {
      const key = keyOf(attempt, name);
      if (!(await disk.exists(key))) return undefined;
      // Not `getBytes`, which answers for an empty file with 64 KiB of this process's memory.
      return new Uint8Array(await arrayBuffer(await disk.getStream(key)));
    },
    async list(folder: string): Promise<string[]> {
      const { objects } = await disk.listAll(folder);
      return [...objects].filter(({ isFile, name }) => isFile && plainSegment.test(name)).map(({ name }) => name);
    },
  };
}

function keyOf(attempt: string, name: string): string {
  const key = `${attempt}/${name}`;
  if (key.split("/").every((segment) => plainSegment.test(segment))) return key;
  throw new TypeError(`Cannot store ${JSON.stringify(key)}: use letters, digits, "_" and "-", joined by "." or "/"`);
}
