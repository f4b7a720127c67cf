import { chmod, mkdir } from "node:fs/promises";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { Fault } from "../core/problem.ts";
import { openSocket, socket } from "./redis-socket.ts";

export interface EmbeddedRedis {
  /** For ioredis. It works for as long as this process lives. */
  url: string;
  stop(): Promise<void>;
}

const lockHeld = 75;
const programMissing = 69;

/** Redis is told to shut down when Factory dies, even by SIGKILL. */
const diesWithFactory = ["--pdeathsig", "TERM"];
/** One Redis to one append-only file. The wait lets a dead Factory's Redis finish writing. */
const holdsLock = ["flock", "--no-fork", "--timeout", "5", "--conflict-exit-code", `${lockHeld}`, "redis.lock"];
const settings = {
  port: "0",
  unixsocket: socket,
  unixsocketperm: "600",
  appendonly: "yes",
  save: "",
  "maxmemory-policy": "noeviction",
};

/** Starts a Redis that keeps its data in `folder`, and that only this user can reach. */
export async function startRedis(folder: string): Promise<EmbeddedRedis> {
  await mkdir(folder, { recursive: true });
  await chmod(folder, 0o700);

  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  const redis = execa("setpriv", [...diesWithFactory, ...holdsLock, "redis-server", ...flags], {
    cwd: folder,
    // Out of the terminal's process group: Factory still needs Redis after Ctrl-C, to shut down.
    detached: true,
    stdin: "ignore",
    buffer: { stdout: false },
    reject: false,
  });

  const { ready, log } = await readStartup(redis.stdout);
  if (!ready) {
    const { code, exitCode, stderr } = await redis;
    if (code === "ENOENT" || exitCode === programMissing) throw new Fault("redis_missing", stderr);
    if (exitCode === lockHeld) throw new Fault("redis_in_use", folder);
    throw new Fault("redis_failed", [...log.slice(-10), stderr].join("\n").trim());
  }
  redis.stdout.resume();

  const { url, close } = await openSocket(folder);
  return {
    url,
    async stop(): Promise<void> {
      redis.kill();
      await redis;
      await close();
    },
  };
}

async function readStartup(output: Readable): Promise<{ ready: boolean; log: string[] }> {
  const log: string[] = [];
  const lines = createInterface(output);
  for await (const line of lines) {
    if (/ready to accept connections/i.test(line)) {
      lines.close();
      return { ready: true, log };
    }
    log.push(line);
  }
  return { ready: false, log };
}
