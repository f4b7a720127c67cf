import { join } from "node:path";
import { Fault, type ProblemCode } from "../../src/core/problem.ts";
import { Git } from "../../src/git/git.ts";
import { connect } from "../../src/ledger/connect.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import type { Examination } from "./examination.ts";

/** Gives an address of the Redis, if it can be reached. */
export async function examineRedis(examination: Examination): Promise<string | undefined> {
  const { checks, config, log, teardown } = examination;
  const reached = await checks.run("Redis is reachable", async () => {
    const url = config.REDIS_URL ?? (await scratchRedis(examination));
    const redis = await connect(url, log);
    teardown.add(() => redis.disconnect());
    // Hosted servers often forbid CONFIG, but not INFO.
    return { url, info: await redis.info() };
  });
  if (!reached) {
    checks.skip("Redis version and settings", "Redis");
    return undefined;
  }

  const field = (name: string): string => new RegExp(`^${name}:(.*)$`, "m").exec(reached.info)?.[1] ?? "unknown";
  const [version, policy] = [field("redis_version"), field("maxmemory_policy")];
  await checks.run("Redis version", () => demand(isAtLeast(version, "6.2"), "redis_too_old", `It is ${version}.`));
  await checks.run("Redis evicts nothing", () => demand(policy === "noeviction", "redis_evicts", `It has ${policy}.`));
  await checks.run("Redis is append-only", () => demand(field("aof_enabled") === "1", "redis_not_durable"));
  return reached.url;
}

export async function examineGit({ checks, config, scratch }: Examination): Promise<void> {
  await checks.run("git version", async () => {
    const { stdout, stderr } = await new Git(scratch, config.gitEnvironment).attempt(["--version"]);
    demand(isAtLeast(stdout.replace("git version ", ""), "2.38"), "git_unfit", stdout || stderr);
  });
}

/** Factory's own Redis belongs to the Factory that may be running, so another is started in the same way. */
async function scratchRedis({ scratch, teardown }: Examination): Promise<string> {
  const { url, stop } = await startRedis(join(scratch, "redis"));
  teardown.add(stop);
  return url;
}

function isAtLeast(version: string, oldest: string): boolean {
  return /^\d/.test(version) && version.localeCompare(oldest, "en", { numeric: true }) >= 0;
}

function demand(holds: boolean, code: ProblemCode, detail?: string): void {
  if (!holds) throw new Fault(code, detail);
}
