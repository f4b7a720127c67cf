import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Server, Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { places, tailBytes } from "../computer.ts";
import type { Bubblewrap } from "./bubblewrap.ts";
import { Jobs } from "./jobs.ts";
import { launcherScript } from "./launcher.ts";
import { sandboxId } from "./sandbox-id.ts";

/** The running part of a computer: one set of namespaces that all its commands share. */
export interface Sandbox {
  id: string;
  jobs: Jobs;
}

/** What the host does with a connection to each loopback port inside. There is no other way out. */
export type Doors = ReadonlyMap<number, (socket: Socket) => void>;

type Pipes = [orders: Writable, reports: Readable, errors: Readable, info: Readable, channel: undefined];

/** Keeps one computer from using up the host's file descriptors. */
const maxConnections = 256;

/** Descriptors that Factory itself inherited pass through Node and bwrap. Only stdio and the channel may go on. */
const closeInherited = `
  for path in /proc/self/fd/*; do
    fd=\${path##*/}
    if (( fd > 2 && fd != NODE_CHANNEL_FD )); then exec {fd}>&-; fi
  done
  exec "$@"
`;

export async function startSandbox({ file, args, env }: Bubblewrap, doors: Doors): Promise<Sandbox> {
  const script = launcherScript({ ports: [...doors.keys()], workspace: places.workspace, baseEnv: env, tailBytes });
  // With a socket for stdin and no --norc, bash would run the agent's ~/.bashrc.
  const command = ["bash", "--norc", "-c", closeInherited, "launcher", "node", "-e", script];
  const child = spawn(file, [...args, "--info-fd", "3", ...command], {
    env,
    stdio: ["pipe", "pipe", "pipe", "pipe", "ipc"],
  });
  const opened = openDoors(child, doors);
  await once(child, "spawn");

  const [orders, reports, errors, info] = child.stdio as Pipes;
  const [description, complaint] = await Promise.all([text(info), complaintBefore(opened, errors)]);
  const id = (await opened) && sandboxId(JSON.parse(description)["child-pid"]);
  if (!id) throw new Error(`The computer's sandbox did not start: ${complaint}`);

  // Node trusts whatever arrives on this channel, so it is closed before the first command runs.
  child.disconnect();
  return { id, jobs: new Jobs(orders, reports, () => child.kill("SIGKILL")) };
}

/** Serves each listening socket that the launcher hands over. False if the sandbox ends before the last has come. */
function openDoors(child: ChildProcess, doors: Doors): Promise<boolean> {
  const awaited = new Map(doors);
  return new Promise((resolve) => {
    child.once("close", () => resolve(false));
    child.on("message", (port: number, server: Server) => {
      serve(server, child, awaited.get(port));
      awaited.delete(port);
      if (awaited.size === 0) resolve(true);
    });
  });
}

function serve(server: Server, child: ChildProcess, door: ((socket: Socket) => void) | undefined): void {
  const sockets = new Set<Socket>();
  server.maxConnections = maxConnections;
  // A connection that could not be accepted is the computer's loss alone.
  server.on("error", () => {});
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
    socket.allowHalfOpen = true;
    socket.setNoDelay();
    door?.(socket);
  });
  child.once("exit", () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
}

/** What bwrap and Node print while they start. Anything later could be the agent's, and is dropped. */
async function complaintBefore(opened: Promise<boolean>, errors: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  errors.on("data", (chunk) => chunks.push(chunk));
  await opened;
  errors.removeAllListeners("data");
  return Buffer.concat(chunks).toString();
}
