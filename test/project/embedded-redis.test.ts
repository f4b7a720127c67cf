import { mkdir, mkdtemp, rm, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { Redis } from "ioredis";
import { expect, onTestFinished, test, vi } from "vitest";
import { startRedis } from "../../src/ledger/embedded-redis.ts";

async function newFolder() {
  const folder = await mkdtemp(join(tmpdir(), "factory-redis-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

async function connect(folder: string) {
  const server = await startRedis(folder);
  const redis = new Redis(server.url);
  async function stop() {
    redis.disconnect();
    await server.stop();
  }
  onTestFinished(stop);
  return { redis, stop };
}

/** Another process that starts Redis, outlives Ctrl-C, and prints the address. */
async function startElsewhere(folder: string) {
  const program = `
    import { startRedis } from "./src/ledger/embedded-redis.ts";
    process.on("SIGINT", () => console.log("interrupted"));
    console.log((await startRedis(process.argv[1])).url);`;
  const flags = ["--input-type=module", "-e", program, folder];
  const factory = execa("node", flags, { detached: true, reject: false });
  onTestFinished(() => void factory.kill("SIGKILL"));
  const lines = factory[Symbol.asyncIterator]();
  const redis = new Redis(String((await lines.next()).value));
  onTestFinished(() => redis.disconnect());
  return { pid: Number(factory.pid), lines, redis };
}

test("keeps its data across a restart, in a private folder with a long, odd path", async () => {
  const folder = join(await newFolder(), "a b?#%".repeat(30));
  const first = await connect(folder);
  await first.redis.set("kept", "yes");
  await first.stop();

  const { redis } = await connect(folder);
  expect(await redis.get("kept")).toBe("yes");
  expect(await redis.info()).toMatch(/tcp_port:0\r.*maxmemory_policy:noeviction/s);
  expect((await stat(folder)).mode & 0o777).toBe(0o700);
});

test("outlives Ctrl-C, and is replaced with nothing lost once Factory is killed", async () => {
  const folder = await newFolder();
  const factory = await startElsewhere(folder);
  process.kill(-factory.pid, "SIGINT");
  await factory.lines.next();
  await factory.redis.set("kept", "yes");
  factory.redis.disconnect();

  process.kill(factory.pid, "SIGKILL");
  const { redis } = await connect(folder);
  expect(await redis.get("kept")).toBe("yes");
});

test("comes back from a crash at the same address, with its data", async () => {
  const { redis } = await connect(await newFolder());
  redis.on("error", () => {});
  await redis.set("kept", "yes");
  const pid = async () => Number(/process_id:(\d+)/.exec(await redis.info("server"))?.[1]);
  const crashed = await pid();
  const back = new Promise((resolve) => redis.once("ready", resolve));
  process.kill(crashed, "SIGKILL");
  await back;

  expect(await pid()).not.toBe(crashed);
  expect(await redis.get("kept")).toBe("yes");
});

test("refuses a folder that a living Factory uses", async () => {
  const folder = await newFolder();
  const { redis } = await connect(folder);
  await expect(startRedis(folder)).rejects.toMatchObject({ problem: { code: "redis_in_use" } });
  expect(await redis.ping()).toBe("PONG");
});

test("says what Redis said about a damaged file", async () => {
  const folder = await newFolder();
  await writeFile(join(folder, "appendonly.aof"), "not an append-only file\n");
  await expect(startRedis(folder)).rejects.toMatchObject({
    problem: { code: "redis_failed", detail: expect.stringContaining("append only file") },
  });
});

test.for([[[]], [["setpriv", "flock"]]])("names the remedy when the only programs are %j", async ([programs]) => {
  const bin = join(await newFolder(), "bin");
  await mkdir(bin);
  for (const name of programs ?? []) await symlink(`/usr/bin/${name}`, join(bin, name));
  vi.stubEnv("PATH", bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(startRedis(await newFolder())).rejects.toMatchObject({ problem: { code: "redis_missing" } });
});
