import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import type { Config } from "../../src/config/config.ts";
import type { Teardown } from "../teardown.ts";
import { examineApp } from "./app.ts";
import { Checks } from "./checks.ts";
import { examineComputer } from "./computer.ts";
import { examineGit, examineRedis } from "./programs.ts";

/** Tries all that a run depends on. True if all of it works. */
export async function doctor(config: Config, teardown: Teardown): Promise<boolean> {
  const scratch = await mkdtemp(join(tmpdir(), "factory-doctor-"));
  teardown.add(() => rm(scratch, { recursive: true, force: true }));
  const examination = { checks: new Checks(), config, log: pino({ level: "silent" }), scratch, teardown };

  await examineApp(examination);
  const redisUrl = await examineRedis(examination);
  await examineGit(examination);
  await examineComputer(examination, redisUrl);
  return examination.checks.passed;
}
