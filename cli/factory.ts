#!/usr/bin/env node
import { constants } from "node:os";
import { inspect } from "node:util";
import { Command } from "commander";
import type { Config } from "../src/config/config.ts";
import { Fault, Outage } from "../src/core/problem.ts";
import { addCleanupCommands } from "./commands/cleanup.ts";
import { addFleetCommands } from "./commands/fleet.ts";
import { addTargetCommands } from "./commands/target.ts";
import { beFrugal } from "./frugal.ts";
import { Teardown } from "./teardown.ts";

const teardown = new Teardown();

/** Past this, something that shutdown waits for is not coming back. */
const shutdownMs = 20_000;

async function exit(code: number): Promise<never> {
  setTimeout(() => process.exit(1), shutdownMs).unref();
  await teardown.run();
  process.exit(code || process.exitCode);
}

async function fail(error: unknown): Promise<never> {
  const explained = error instanceof Fault || error instanceof Outage;
  console.error(explained ? error.message : await describe(error).catch(() => String(error)));
  return exit(1);
}

/** An error that nobody expected may carry the request that caused it, credentials and all. */
async function describe(error: unknown): Promise<string> {
  const [config, { openSecrets }] = await Promise.all([configure(), import("./secrets.ts")]);
  return (await openSecrets(config)).redact(inspect(error));
}

async function configure(): Promise<Config> {
  const { readConfig, readEnvironment } = await import("../src/config/config.ts");
  return readConfig(readEnvironment());
}

/** For a command that stays up, a signal is the proper way to end. Any other is cut short by it. */
let staysUp = false;

const roles = {
  start: async () => (await import("./start.ts")).start,
  serve: async () => (await import("./server.ts")).serve,
  worker: async () => (await import("./worker.ts")).worker,
};

async function run(name: keyof typeof roles): Promise<void> {
  staysUp = true;
  beFrugal();
  const [config, { default: pino }, role] = await Promise.all([configure(), import("pino"), roles[name]()]);
  await role(config, pino({ level: config.LOG_LEVEL }), teardown);
}

// Each command loads only what it needs.
const program = new Command("factory").description("Label an issue, get a pull request.");

program
  .command("start")
  .description("run the server and a worker")
  .action(() => run("start"));

program
  .command("serve")
  .description("take webhooks, and leave the jobs to workers (needs REDIS_URL)")
  .action(() => run("serve"));

program
  .command("worker")
  .description("run jobs, with a gateway for their computers (needs REDIS_URL and an App)")
  .action(() => run("worker"));

program
  .command("setup")
  .description("serve the page that creates the GitHub App, and exit once there is one")
  .action(async () => {
    const [config, { default: pino }, { findApp }] = await Promise.all([
      configure(),
      import("pino"),
      import("./find-app.ts"),
    ]);
    const { id } = await findApp(config, pino({ level: config.LOG_LEVEL }));
    console.log(`Factory has a GitHub App, with the id ${id}.`);
    await exit(0);
  });

program
  .command("doctor")
  .description("check the App, Redis, git, a real computer and one real tool call by the model")
  .action(async () => {
    const { doctor } = await import("./doctor/doctor.ts");
    await exit((await doctor(await configure(), teardown)) ? 0 : 1);
  });

program
  .command("run")
  .description("ask the running Factory to work on issues, and follow them until each is at rest")
  .argument("<name>", "owner/repo for every labelled issue that has not run, or one issue: owner/repo#N or its URL")
  .addHelpText(
    "after",
    `
Examples:
  factory run acme/shop       leaves alone what was stopped, and only follows what runs
  factory run acme/shop#12    does what /factory run does, so it restarts a stopped run
  factory run https://github.com/acme/shop/issues/12

It exits 1 if a target is held, stopped or refused, else 2 if one waits for a
person or a blocker, else 0. Ctrl-C leaves the runs going.`,
  )
  .action(async (name: string) => {
    const { run: runTargets } = await import("./run/run.ts");
    await exit(await runTargets(await configure(), name, teardown));
  });

program
  .command("check")
  .description("try a repository's setup and checks on its base, with no model")
  .argument("<name>", "owner/repo, or its URL")
  .addHelpText(
    "after",
    `
Example:
  factory check acme/shop

It exits 0 if they pass, 1 if one fails, and 2 if there are no checks.`,
  )
  .action(async (name: string) => {
    const { check } = await import("./check.ts");
    await exit(await check(await configure(), name, teardown));
  });

for (const add of [addTargetCommands, addFleetCommands, addCleanupCommands])
  add(program, { configure, teardown, exit });

const computers = program.command("computers").description("inspect and remove computers");

computers
  .command("list")
  .description("print the name of each computer, working or kept")
  .action(async () => {
    const { list } = await import("./computers.ts");
    await list(await configure(), teardown);
    await exit(0);
  });

computers
  .command("exec")
  .description("run a command in a computer's workspace, and exit with its code")
  .usage("<name> -- <command...>")
  .argument("<name>", "the computer")
  .argument("<command...>", "a program and its arguments; for a pipeline, use bash -c")
  .action(async (name: string, command: string[]) => {
    const { exec } = await import("./computers.ts");
    await exit(await exec(await configure(), name, command, teardown));
  });

computers
  .command("remove")
  .description("end a computer's processes and delete its files")
  .argument("<name>", "the computer")
  .action(async (name: string) => {
    const { remove } = await import("./computers.ts");
    await remove(await configure(), name, teardown);
    await exit(0);
  });

const memory = program.command("memory").description("list and delete what agents have learned of a repository");

memory
  .command("list")
  .description("print a repository's entries, oldest first")
  .argument("<name>", "owner/repo, its URL or its id")
  .option("--json", "print them whole, as a JSON array")
  .action(async (name: string, { json }: { json?: boolean }) => {
    const { list } = await import("./memory.ts");
    await list(await configure(), name, Boolean(json), teardown);
    await exit(0);
  });

memory
  .command("delete")
  .description("delete one entry, or all of a repository's")
  .argument("<name>", "owner/repo, its URL or its id")
  .argument("[entry]", "an id from `factory memory list`")
  .option("--all", "delete every entry")
  .action(async (name: string, entry: string | undefined, { all }: { all?: boolean }, command: Command) => {
    if ((entry === undefined) === !all) command.error("error: give either one entry's id or --all");
    const { forget } = await import("./memory.ts");
    await exit(await forget(await configure(), name, entry, teardown));
  });

program
  .command("playground")
  .description("try Factory against a stand-in GitHub, with no account")
  .option("--serve", "stay up, and print one line of JSON that says how to reach it")
  .action(async ({ serve }: { serve?: boolean }) => {
    staysUp = Boolean(serve);
    const { play, serve: stayUp } = await import("../playground/playground.ts");
    if (serve) return stayUp(teardown);
    await exit((await play(teardown)) ? 0 : 1);
  });

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.on(signal, () => exit(staysUp ? 0 : 128 + constants.signals[signal]));
}
process.on("uncaughtException", fail);
// A reader that has had enough, such as `head`, is no failure. A full disk is one.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  console.error(`The output could not be written: ${error.message}`);
  process.exitCode = 1;
});

await program.parseAsync().catch(fail);
