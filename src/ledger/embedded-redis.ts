import { chmod, mkdir } from "node:fs/promises";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";
import type { Logger } from "pino";
import { Fault } from "../core/problem.ts";
import { openSocket, socket } from "./redis-socket.ts";

interface EmbeddedRedis {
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

interface Server {
  exited: Promise<unknown>;
  kill(): void;
}

const longestWaitMs = 30_000;

/** Starts a Redis that keeps its data in `folder`, that only this user can reach, and that comes back if it crashes. */
export async function startRedis(folder: string, log?: Pick<Logger, "error">): Promise<EmbeddedRedis> {
  await mkdir(folder, { recursive: true });
  await chmod(folder, 0o700);
  const first = await launch(folder);
  const { url, close } = await openSocket(folder);

  const stopping = new AbortController();
  const ended = keepUp(first, folder, stopping.signal, log);
  return {
    url,
    async stop(): Promise<void> {
      stopping.abort();
      await ended;
      await close();
    },
  };
}

/** Ends once `signal` has fired and Redis has shut down. */
async function keepUp(first: Server, folder: string, signal: AbortSignal, log?: Pick<Logger, "error">): Promise<void> {
  let server: Server | undefined = first;
  let waitMs = 100;
  signal.addEventListener("abort", () => server?.kill());
  for (;;) {
    const began = Date.now();
    if (signal.aborted) server?.kill();
    await server?.exited;
    if (signal.aborted) return;

    // One that keeps failing, as on a full disk, is tried less and less often.
    waitMs = Date.now() - began > longestWaitMs ? 100 : Math.min(2 * waitMs, longestWaitMs);
    if (server) log?.error("Factory's own Redis has stopped, and will be started again");
    if (!(await setTimeout(waitMs, true, { signal }).catch(() => false))) return;
    server = await launch(folder).catch((err) => void log?.error({ err }, "Could not start Redis again"));
  }
}

async function launch(folder: string): Promise<Server> {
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
  return { exited: redis, kill: () => redis.kill() };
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
