import { once } from "node:events";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { relay } from "../../../src/computers/local/relay.ts";
import { systemView } from "../../../src/computers/local/system-view.ts";
import type { View } from "./network.ts";

export interface Image {
  /** Host folders that it has on its PATH. */
  programs?: readonly string[];
  /** Programs of the host's that it lacks. */
  without?: readonly string[];
  /** For a snapshot: the folder that `commit` filled. */
  files?: string;
}

const shared = ["/workspace", "/home/agent", "/tmp", "/dev/shm", "/run/factory"];
const onDisk = ["workspace", "home", "tmp", "run", "opt"];

/**
 * A sandbox, as two bubblewraps over the same folders: one for root and one for the agent. Each has its own processes
 * and network, so it takes no privilege to run.
 */
export async function startContainer(image: Image, env: Record<string, string>, view: View) {
  const folder = await mkdtemp(join(tmpdir(), "sandbox-"));
  const at = (path: string) => join(folder, path);
  const folders = [...shared, "/opt/objects", "sockets-0", "sockets-1000", "shims"];
  if (image.files) await execa("cp", ["--archive", ...onDisk, folder], { cwd: image.files });
  await Promise.all(folders.map((path) => mkdir(at(path), { recursive: true })));
  await writeFile(at("hosts"), view.hostsFile);
  await writeFile(at("passwd"), "root:x:0:0::/root:/bin/bash\nagent:x:1000:1000::/home/agent:/bin/bash\n");
  // The agent's folders are already its own, and one uid cannot give a file to another.
  await writeFile(at("shims/chown"), "#!/bin/sh\n", { mode: 0o755 });

  const system = systemView(image.programs ?? [], []);
  const imageEnv = { PATH: `/shims:${system.path}`, HOME: "/root" };
  const doors = view.doors.map((door, index) => ({ ...door, path: `/sockets/door-${index}` }));
  const relays: Server[] = doors.map(({ port }, index) =>
    createServer({ allowHalfOpen: true }, (socket) => relay(socket, "127.0.0.1", port)).listen(
      at(`sockets-1000/door-${index}`),
    ),
  );

  function startSide(uid: number) {
    const args = [
      ...["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--uid", `${uid}`, "--gid", `${uid}`],
      // As the first process, execd is out of the agent's reach.
      ...["--as-pid-1", "--die-with-parent", "--new-session", "--dev", "/dev", "--proc", "/proc"],
      ...system.mounts,
      ...(image.without ?? []).flatMap((name) => ["--ro-bind", at("hosts"), `/usr/bin/${name}`]),
      ...shared.flatMap((path) => ["--bind", at(path), path]),
      ...[uid === 0 ? "--bind" : "--ro-bind", at("/opt/objects"), "/opt/objects"],
      ...["--ro-bind", at("passwd"), "/etc/passwd"],
      ...["--bind", at(`sockets-${uid}`), "/sockets", "--ro-bind", at("shims"), "/shims"],
      ...[
        "--ro-bind",
        at("hosts"),
        "/etc/hosts",
        "--ro-bind",
        new URL("execd.mjs", import.meta.url).pathname,
        "/e.mjs",
      ],
      ...["--remount-ro", "/", "node", "/e.mjs", JSON.stringify({ doors: uid === 0 ? [] : doors })],
    ];
    const options = { extendEnv: false, stdin: "ignore", stderr: "inherit", reject: false } as const;
    return execa(system.bwrap, args, { ...options, env: uid === 0 ? { ...imageEnv, ...env } : imageEnv });
  }

  const sides = [startSide(0), startSide(1000)];
  let ready = false;
  const started = Promise.all(sides.map((side) => Promise.race([once(side.stdout, "data"), side]))).then(() => {
    ready = true;
  });

  return {
    /** What every command inherits. */
    env: { ...imageEnv, ...env } as Record<string, string>,
    socketOf: (uid: number) => (ready ? at(`sockets-${uid}/execd`) : at("not-yet")),
    /** As `docker commit`: all that is on its disk, with new inodes, and times cut to the second. */
    async commit(): Promise<Image> {
      const files = await mkdtemp(join(tmpdir(), "snapshot-"));
      await execa("tar", ["-c", "--format=gnu", "-C", folder, ...onDisk]).pipe("tar", ["-xp", "-C", files]);
      return { ...image, files };
    },
    async remove() {
      // A bubblewrap that is killed while it starts leaves its child behind.
      await started;
      for (const side of sides) side.kill("SIGKILL");
      for (const server of relays) server.close();
      await Promise.all(sides);
      await removeFolder(folder);
    },
  };
}

export async function removeFolder(folder: string): Promise<void> {
  await execa("chmod", ["-R", "u+rwX", folder], { reject: false });
  await execa("rm", ["-rf", folder]);
}

export type Container = Awaited<ReturnType<typeof startContainer>>;
