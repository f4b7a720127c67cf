import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { pino } from "pino";
import { Queues, queuePrefix } from "../../src/ledger/queues.ts";
import { packaged } from "../../src/text/packaged.ts";

interface Setting {
  folder: string;
  env: Record<string, string>;
  /** Gives the worker a small tmpfs for its data folder, which only its own mount namespace has. */
  smallDisk: boolean;
  onLog(who: string, line: string): void;
  onWorker(worker: ChildProcess): void;
}

const ready = /Factory is ready|ready to accept connections/i;
const onSmallDisk = [
  "unshare",
  "-Urm",
  "sh",
  "-ec",
  'mount -t tmpfs -o size=200m none "$FACTORY_DATA"; exec "$@"',
  "sh",
];

/** A Redis, a `factory serve` and its workers, each a process that can be signalled. */
export class Deployment {
  readonly redis: Redis;
  webhookUrl = "";
  /** When a worker last wrote a receipt that shows progress. */
  progressAt = Date.now();
  readonly #setting: Setting;
  readonly #queues: Queues;
  readonly #socket: string;
  readonly #running = new Map<string, ChildProcess>();

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#socket = join(setting.folder, "redis.sock");
    this.redis = new Redis(this.#socket, { maxRetriesPerRequest: null }).on("error", () => {});
    this.#queues = new Queues(this.redis, pino({ level: "silent" }));
  }

  async startRedis() {
    const dir = join(this.#setting.folder, "redis");
    mkdirSync(dir, { recursive: true });
    const flags = { dir, port: "0", unixsocket: this.#socket, appendonly: "yes", save: "" };
    await this.#start("redis", ["redis-server", ...Object.entries(flags).flatMap(([key, is]) => [`--${key}`, is])]);
  }

  deleteRedisData() {
    rmSync(join(this.#setting.folder, "redis"), { recursive: true });
  }

  async startServer() {
    const line = await this.#start("server", [process.execPath, packaged("dist/cli/factory.js"), "serve"]);
    this.webhookUrl = JSON.parse(line).url;
  }

  /** The workers share one folder of artifacts, as a fleet shares a bucket. */
  async startWorker(name = "worker") {
    const { folder, smallDisk } = this.#setting;
    if (mkdirSync(join(folder, name), { recursive: true }) && !smallDisk) {
      mkdirSync(join(folder, "artifacts"), { recursive: true });
      symlinkSync(join(folder, "artifacts"), join(folder, name, "artifacts"));
    }
    const node = [process.execPath, "--import", packaged("test/chaos/preload.mjs")];
    await this.#start(name, [...(smallDisk ? onSmallDisk : []), ...node, packaged("dist/cli/factory.js"), "worker"]);
  }

  /** A worker's data folder, as the worker sees it. */
  dataOf(name = "worker") {
    const { folder, smallDisk } = this.#setting;
    return join(smallDisk ? `/proc/${this.#running.get(name)?.pid}/root` : "", folder, name);
  }

  signal(name: string, signal: "SIGSTOP" | "SIGCONT") {
    this.#running.get(name)?.kill(signal);
  }

  stop(name: string) {
    return this.kill(name, "SIGTERM");
  }

  async kill(name: string, signal: NodeJS.Signals = "SIGKILL") {
    const child = this.#running.get(name);
    this.#running.delete(name);
    if (child?.kill(signal)) await once(child, "exit");
  }

  /** Those that ended though nobody killed them. */
  crashed() {
    return [...this.#running].filter(([, { exitCode, signalCode }]) => (exitCode ?? signalCode) !== null);
  }

  /** Spares the wait for the next sweep, and for retries that are backing off. */
  async hurry() {
    await this.#queues.add({ kind: "discovery" });
    for (const key of await this.redis.keys(`${queuePrefix}:*:delayed`)) {
      const queue = new Queue(key.split(":")[2] ?? "", { connection: this.redis, prefix: queuePrefix });
      queue.on("error", () => {});
      // One may have come due by itself meanwhile.
      for (const job of await queue.getDelayed()) if (job?.attemptsMade > 0) await job.promote().catch(() => {});
      await queue.close();
    }
  }

  /** A job has a deduplication key from when it is enqueued until it has ended. */
  async jobs() {
    return (await this.redis.keys(`${queuePrefix}:*:de:*`)).filter((key) => !/:(timer|discovery):/.test(key));
  }

  async close() {
    await this.#queues.close();
    this.redis.disconnect();
    await Promise.all([...this.#running.keys()].map((name) => this.kill(name)));
  }

  /** Gives the line with which it said that it was ready. */
  #start(name: string, command: string[]): Promise<string> {
    const { folder, env, onLog, onWorker } = this.#setting;
    const isWorker = command.at(-1) === "worker";
    const child = spawn("setpriv", ["--pdeathsig", "KILL", ...command], {
      cwd: folder,
      env: { ...env, REDIS_URL: this.#socket, FACTORY_DATA: join(folder, name), FACTORY_WORKER_NAME: name },
      // As in the playground. Each ends when this process does.
      detached: true,
      stdio: ["ignore", "pipe", "pipe", isWorker ? "ipc" : "ignore"],
    });
    this.#running.set(name, child);
    if (isWorker) onWorker(child);
    return new Promise((resolve, reject) => {
      let last = "";
      for (const output of [child.stdout, child.stderr]) {
        createInterface(output as Readable).on("line", (line) => {
          last = line;
          onLog(name, line);
          if (line.includes('"seq":') && !/attempt\.measured|write\.intended/.test(line)) this.progressAt = Date.now();
          if (ready.test(line)) resolve(line);
        });
      }
      child.on("close", () => reject(new Error(`The ${name} did not start: ${last}`)));
    });
  }
}
