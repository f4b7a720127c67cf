import { lstatSync } from "node:fs";
import { mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { largeObjectsFolder } from "../../core/checkout.ts";
import { etcFiles } from "./bubblewrap.ts";
import { ifMissing } from "./if-missing.ts";
import { inside, type Layout } from "./layout.ts";
import { type Manifest, writeManifest } from "./manifest.ts";

/** What a worker needs in order to start a computer's sandbox. */
const SavedSpec = z.object({ objects: z.string().optional(), allowedHosts: z.array(z.string()).readonly() });
type SavedSpec = z.infer<typeof SavedSpec>;

/** The spec comes after `fill`, so no sandbox starts on files that are half there. */
export async function makeFolder(
  layout: Layout,
  manifest: Manifest,
  spec: SavedSpec,
  fill: () => Promise<void>,
): Promise<void> {
  await mkdir(layout.root, { recursive: true, mode: 0o700 });
  await writeManifest(layout, manifest);
  const folders = [...Object.values(layout.writable), layout.etc, layout.sandboxes, layout.running, layout.overlays];
  await Promise.all(folders.map((folder) => mkdir(folder)));
  await Promise.all(Object.entries(etcFiles).map(([name, text]) => writeFile(join(layout.etc, name), text)));
  await (spec.objects ? borrowObjects(layout.objects) : mkdir(layout.objects));
  await fill();
  await writeFile(layout.spec, JSON.stringify(spec));
}

async function borrowObjects(folder: string): Promise<void> {
  await Promise.all(["info", "pack"].map((name) => mkdir(join(folder, name), { recursive: true })));
  await writeFile(join(folder, "info/alternates"), `${inside.cache}\n`);
  await symlink(join(inside.cache, largeObjectsFolder), join(folder, largeObjectsFolder));
}

export async function readSpec(layout: Layout): Promise<SavedSpec> {
  const text = await readFile(layout.spec, "utf8").catch(ifMissing(undefined));
  if (!text) throw new Error(`The computer in ${layout.root} has been released.`);
  return SavedSpec.parse(JSON.parse(text));
}

/** Whether it is a folder itself, and not a link to one. */
export function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

export async function removeFolder(layout: Layout, halt: () => Promise<void>): Promise<void> {
  if (!isFolder(layout.root)) return;
  // Without its spec no sandbox can start, so nothing will move the files while they are removed.
  await rm(layout.spec, { force: true });
  await halt();
  const paths = (await readdir(layout.root).catch(ifMissing([]))).map((name) => join(layout.root, name));
  await removeTree(...paths.filter((path) => path !== layout.manifest));
  await rm(layout.root, { recursive: true, force: true });
}

/** Unlike Node's, these programs walk a tree of any depth. Neither follows a link within it. */
export async function removeTree(...paths: string[]): Promise<void> {
  const { failed } = await execa("rm", ["-rf", "--", ...paths], { reject: false, stdio: "ignore" });
  if (!failed) return;
  await execa("chmod", ["-R", "u+rwX", "--", ...paths.filter(isFolder)], { reject: false, stdio: "ignore" });
  await execa("rm", ["-rf", "--", ...paths]);
}
