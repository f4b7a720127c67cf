import { EventEmitter, once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { Teardown } from "../../cli/teardown.ts";
import { buildScenery } from "../../playground/scenery.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import { packaged } from "../../src/text/packaged.ts";
import { inspect } from "../support/inspect.ts";

type Settings = Record<string, string | undefined>;

export const noApp = { APP_ID: undefined, PRIVATE_KEY: undefined, WEBHOOK_SECRET: undefined };

/** Runs the built `factory` command until the test ends, with no environment but `env` and the PATH. */
export function factory(args: string[], cwd: string, env: Settings) {
  const child = execa(process.execPath, [packaged("dist/cli/factory.js"), ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    extendEnv: false,
    reject: false,
  });
  const progress = new EventEmitter();
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      printed += chunk;
      progress.emit("printed");
    });
  }

  function stop() {
    child.kill();
    return child;
  }
  onTestFinished(async () => void (await stop()));

  /** Waits for output that matches, and gives the pattern's first group. */
  async function prints(pattern: RegExp) {
    while (!pattern.test(printed)) {
      const ended = await Promise.race([once(progress, "printed").then(() => false), child.then(() => true)]);
      if (ended && !pattern.test(printed)) throw new Error(`It ended without printing ${pattern}:\n${printed}`);
    }
    return pattern.exec(printed)?.[1] ?? "";
  }

  return { child, stop, prints, webhookUrl: () => prints(/"url":"([^"]+)","msg":"Factory is ready"/) };
}

export async function emptyFolder() {
  const folder = await mkdtemp(join(tmpdir(), "factory-command-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** The scenery, until the test ends, and ways to run `factory` in it. */
export async function surroundings(limits?: Parameters<typeof buildScenery>[1]) {
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const scenery = await buildScenery(teardown, limits);
  const { github, folder, env } = scenery;
  const command = (args: string[], settings: Settings = {}) => factory(args, folder, { ...env, ...settings });
  return {
    ...scenery,
    github: Object.assign(github, inspect(github, folder)),
    command,
    start: (settings?: Settings) => command(["start"], settings),
    async startRedis() {
      const redis = await startRedis(join(folder, "redis"));
      teardown.add(redis.stop);
      return redis;
    },
  };
}
