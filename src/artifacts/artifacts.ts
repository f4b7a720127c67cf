import { resolve } from "node:path";
import { Disk } from "flydrive";
import { AtomicDriver } from "./atomic-driver.ts";

/** The files that attempts leave behind: packets, logs and candidates. */
export interface Artifacts {
  /** All or nothing. Saving a name again replaces it. */
  save(attempt: string, name: string, data: string | Uint8Array): Promise<void>;
  load(attempt: string, name: string): Promise<Uint8Array | undefined>;
  /** Where an admin finds it. */
  locate(attempt: string, name: string): string;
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
      return (await disk.exists(key)) ? disk.getBytes(key) : undefined;
    },
    locate(attempt: string, name: string): string {
      return resolve(folder, keyOf(attempt, name));
    },
  };
}

function keyOf(attempt: string, name: string): string {
  const key = `${attempt}/${name}`;
  if (key.split("/").every((segment) => plainSegment.test(segment))) return key;
  throw new TypeError(`Cannot store ${JSON.stringify(key)}: use letters, digits, "_" and "-", joined by "." or "/"`);
}
