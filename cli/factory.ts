#!/usr/bin/env node
import { Command } from "commander";
import { Fault } from "../src/core/problem.ts";
import { Teardown } from "./teardown.ts";

const teardown = new Teardown();

/** Past this, something that shutdown waits for is not coming back. */
const shutdownMs = 20_000;

async function exit(code: number): Promise<never> {
  setTimeout(() => process.exit(1), shutdownMs).unref();
  await teardown.run();
  process.exit(code);
}

function fail(error: unknown): Promise<never> {
  console.error(error instanceof Fault ? error.message : error);
  return exit(1);
}

// Each command loads only what it needs.
const program = new Command("factory").description("Label an issue, get a pull request.");

program
  .command("start")
  .description("run the server and a worker")
  .action(async () => {
    const [{ pino }, { readConfig, readEnvironment }, { start }] = await Promise.all([
      import("pino"),
      import("../src/config/config.ts"),
      import("./start.ts"),
    ]);
    const config = readConfig(readEnvironment());
    await start(config, pino({ level: config.LOG_LEVEL }), teardown);
  });

program
  .command("playground")
  .description("try Factory against a stand-in GitHub, with no account")
  .option("--serve", "stay up, and print one line of JSON that says how to reach it")
  .action(async ({ serve }: { serve?: boolean }) => {
    const { play, serve: stayUp } = await import("../playground/playground.ts");
    if (serve) return stayUp(teardown);
    await exit((await play(teardown)) ? 0 : 1);
  });

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => exit(0));
process.on("uncaughtException", fail);

await program.parseAsync().catch(fail);
