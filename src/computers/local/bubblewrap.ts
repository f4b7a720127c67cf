import { join } from "node:path";
import { agentEnvironment, gitIdentity } from "../account.ts";
import { type Environment, places } from "../computer.ts";
import { inside, type Layout } from "./layout.ts";
import type { SystemView } from "./system-view.ts";

/** How to run a program in isolation: append it to `args`. */
export interface Bubblewrap {
  file: string;
  args: string[];
  /** bwrap's whole environment. `--clearenv` would leave the host's readable in /proc/1/environ. */
  env: Environment;
}

/** A computer's own accounts and names, in place of the host's. */
export const etcFiles = {
  passwd: `agent:x:1000:1000:Agent:${places.home}:/bin/bash\n`,
  group: "agent:x:1000:\n",
  hosts: "127.0.0.1 localhost computer\n::1 localhost\n",
  gitconfig: gitIdentity,
} as const;

const isolation = [
  ...["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
  ...["--uid", "1000", "--gid", "1000", "--hostname", "computer"],
  ...["--die-with-parent", "--new-session", "--chdir", "/"],
  ...["--dev", "/dev", "--proc", "/proc"],
  // When Factory is root, the kernel counts the agent as the owner of its settings.
  ...["--ro-bind", "/proc/sys", "/proc/sys"],
];

export function bubblewrap(system: SystemView, mounts: readonly string[]): Bubblewrap {
  return {
    file: system.bwrap,
    args: [...isolation, ...system.mounts, ...mounts, "--remount-ro", "/"],
    env: { PATH: system.path, ...agentEnvironment() },
  };
}

export function computerMounts(layout: Layout, objects: string | undefined): string[] {
  return [
    ...Object.entries(layout.writable).flatMap(([target, source]) => ["--bind", source, target]),
    ...Object.keys(etcFiles).flatMap((name) => ["--ro-bind", join(layout.etc, name), `/etc/${name}`]),
    ...["--ro-bind", layout.objects, places.objects],
    // A computer that outlives its repository's cache still has files worth reading.
    ...(objects ? ["--ro-bind-try", objects, inside.cache] : []),
  ];
}
