import { mkdir, mkdtemp, readdir, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { places } from "../computer.ts";
import { type Bubblewrap, bubblewrap } from "./bubblewrap.ts";
import { keptFolders, type Layout } from "./layout.ts";
import { isAlive, parentOf } from "./sandbox-id.ts";
import type { SystemView } from "./system-view.ts";

// A layered computer's workspace and home hold only what it has changed in its warm start. The overlays are mounted on
// those very folders, in a namespace around the sandbox's own, so the sandbox is made as any other is.

const nsenter = "/usr/bin/nsenter";

/** Two overlays on one folder miss each other's changes, so a second sandbox joins the mounts of the first. */
export async function layered(sandbox: Bubblewrap, layout: Layout, warmStart: string): Promise<Bubblewrap> {
  const first = (await readdir(layout.sandboxes)).find(isAlive);
  if (!first) return overlaid(sandbox, layout.root, warmStart, layout.overlays);
  const enter = ["--target", `${parentOf(first)}`, "--user", "--mount", "--preserve-credentials"];
  return { ...sandbox, file: nsenter, args: [...enter, sandbox.file, ...sandbox.args] };
}

async function overlaid(sandbox: Bubblewrap, changes: string, base: string, scratch: string): Promise<Bubblewrap> {
  const [upper, lower] = await Promise.all([realpath(changes), realpath(base)]);
  const args = ["--unshare-user", "--die-with-parent", "--dev-bind", "/", "/"];
  for (const name of keptFolders) {
    // The kernel may still be taking down the last overlay, so each has a work folder of its own.
    const work = await mkdtemp(join(await realpath(scratch), name));
    args.push("--overlay-src", join(lower, name), "--overlay", join(upper, name), work, join(upper, name));
  }
  return { ...sandbox, args: [...args, sandbox.file, ...sandbox.args] };
}

/** Tries one, since it takes bubblewrap 0.11, Linux 5.11, nested namespaces and a file system that can hold it. */
export async function canOverlay(system: SystemView, scratch: string): Promise<boolean> {
  const [changes, base] = [join(scratch, "changes"), join(scratch, "base")];
  for (const name of keptFolders) {
    await Promise.all([join(changes, name), join(base, name, "old")].map((path) => mkdir(path, { recursive: true })));
    await writeFile(join(base, name, "old/file"), "");
  }
  const sandbox = bubblewrap(system, ["--bind", join(changes, "workspace"), places.workspace]);
  const { file, args, env } = await overlaid(sandbox, changes, base, scratch);
  const trial = `cd ${places.workspace} && rm -r old && mkdir old && [ ! -e old/file ] && [ -x ${nsenter} ]`;
  const options = { env, extendEnv: false, stdio: "ignore", reject: false } as const;
  return !(await execa(file, [...args, "bash", "-c", trial], options)).failed;
}

/** The layout by which the host reaches a layered computer's files: the sandbox's own view of them. */
export function seenFrom(sandboxId: string, layout: Layout): Layout {
  const root = `/proc/${Number.parseInt(sandboxId, 10)}/root`;
  const writable = Object.fromEntries(Object.keys(layout.writable).map((place) => [place, `${root}${place}`]));
  return { ...layout, writable };
}
