import { lstat, readFile, writeFile } from "node:fs/promises";
import { z } from "zod";
import type { Layout } from "./layout.ts";

const Owner = z.object({ deployment: z.string(), worker: z.string() });
/** The deployment, and the identity of the data folder. */
export type Owner = z.infer<typeof Owner>;

const Manifest = z.object({
  name: z.string(),
  owner: Owner.optional(),
  commit: z.string().optional(),
  objects: z.string().optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export function writeManifest(layout: Layout, manifest: Manifest): Promise<void> {
  return writeFile(layout.manifest, JSON.stringify(manifest), { mode: 0o400, flag: "wx" });
}

/** Undefined unless it is a whole, plain file that only this user can have written. */
export async function readManifest(layout: Layout): Promise<Manifest | undefined> {
  try {
    const file = await lstat(layout.manifest);
    if (!file.isFile() || file.uid !== process.getuid?.() || file.mode & 0o022) return undefined;
    return Manifest.parse(JSON.parse(await readFile(layout.manifest, "utf8")));
  } catch {
    return undefined;
  }
}
