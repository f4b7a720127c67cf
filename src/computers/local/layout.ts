import { join } from "node:path";
import { places } from "../computer.ts";
import { proxyPort } from "../egress.ts";
import { checkedName } from "../name.ts";

/** What a local computer has besides `places`, as its programs see it. */
export const inside = {
  /** Each started process's stdin, stdout and stderr. */
  streams: "/run/factory",
  programs: "/opt/programs",
  node: "/opt/node",
  /** The host's objects of the repository, to which `places.objects` leads. */
  cache: "/opt/cache",
  gatewayPort: proxyPort - 1,
} as const;

/** The folders of a computer that a warm start holds. */
export const keptFolders = ["workspace", "home"] as const;

/** Where one computer's files are on the host. */
export interface Layout {
  root: string;
  /** The host's folder behind each path that the computer can write. Nothing in these is trusted. */
  writable: Readonly<Record<string, string>>;
  streams: string;
  /** The rest is the host's own record, which the computer cannot change. */
  etc: string;
  /** Holds only the submodules that this computer may read, and borrows the rest. */
  objects: string;
  /** Says whose it is. It is the first file to come and the last to go. */
  manifest: string;
  spec: string;
  /** There if it holds the only copy of some work. */
  stranded: string;
  refusals: string;
  /** One empty file for each sandbox, named by its id. */
  sandboxes: string;
  /** One file for each started process that has not ended, holding its sandbox's id. */
  running: string;
  /** There while it needs a warm start, which it names. */
  ticket: string;
  /** The kernel's scratch space, if it is layered on one. */
  overlays: string;
}

export function layoutOf(folder: string, name: string): Layout {
  return layoutAt(join(folder, checkedName(name)));
}

export function layoutAt(root: string): Layout {
  const streams = join(root, "streams");
  return {
    root,
    writable: {
      [places.workspace]: join(root, "workspace"),
      [places.home]: join(root, "home"),
      "/tmp": join(root, "tmp"),
      [inside.streams]: streams,
    },
    streams,
    etc: join(root, "etc"),
    objects: join(root, "objects"),
    manifest: join(root, "manifest.json"),
    spec: join(root, "spec.json"),
    stranded: join(root, "stranded"),
    refusals: join(root, "refusals"),
    sandboxes: join(root, "sandboxes"),
    running: join(root, "running"),
    ticket: join(root, "ticket"),
    overlays: join(root, "overlays"),
  };
}
