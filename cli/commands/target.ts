import { type Command, InvalidArgumentError, Option } from "commander";
import type { Context } from "../context.ts";
import type { Desk, Format } from "../target/desk.ts";

const oneTarget = "owner/repo#N, or the issue's URL";
const anyTargets = "owner/repo, owner/repo#N, or the URL of either; with none, every target";

/** Each command loads only what it needs. */
export function addTargetCommands(program: Command, context: Context): void {
  addReading(program, context);
  addReceipts(program.command("receipts").description("show, verify and replay a target's receipts"), context);
  addOrders(program, context);
  addMoving(program, context);
}

function addReading(program: Command, context: Context): void {
  program
    .command("status")
    .description("list targets, or show one in detail")
    .argument("[name]", anyTargets)
    .option("--json", "print JSON")
    .addHelpText("after", examples(["status", "status acme/shop --json", "status acme/shop#12"]))
    .action((name: string | undefined, format: Format) =>
      atDesk(context, import("../target/status.ts"), ({ status }, desk) => status(desk, name, format)),
    );

  program
    .command("logs")
    .description("print what a target's agents did and said")
    .argument("<name>", oneTarget)
    .option("-f, --follow", "go on, across attempts, until the target is at rest")
    .option("--attempt <attempt>", "only this one: its id, or its number from 1")
    .option("--json", "print one line of JSON for each piece")
    .addHelpText("after", examples(["logs -f acme/shop#12", "logs acme/shop#12 --attempt 2"], "a log is missing"))
    .action((name: string, options: Format) =>
      atDesk(context, import("../target/logs.ts"), ({ logs }, desk) => logs(desk, name, options)),
    );

  program
    .command("usage")
    .description("add up tokens, and their cost by FACTORY_PRICES")
    .argument("[name]", anyTargets)
    .option("--by <list>", "any of repository, month, model and pull-request (default: repository,month)")
    .option("--month <month>", "only this month in UTC, such as 2027-01")
    .option("--json", "print JSON")
    .addOption(new Option("--csv", "print CSV").conflicts("json"))
    .addHelpText(
      "after",
      examples(
        ["usage", "usage acme/shop --by pull-request", "usage --month 2027-01 --csv > january.csv"],
        "a damaged chain leaves the figures short",
      ),
    )
    .action((name: string | undefined, options: Format) =>
      atDesk(context, import("../target/usage.ts"), ({ usage }, desk) => usage(desk, name, options)),
    );
}

function addReceipts(receipts: Command, context: Context): void {
  const load = (): Promise<typeof import("../target/receipts.ts")> => import("../target/receipts.ts");
  receipts.addHelpText(
    "after",
    examples(["receipts acme/shop#12", "receipts verify", "receipts replay acme/shop#12 --to 40"]),
  );

  receipts
    .command("show", { isDefault: true })
    .description("list a target's receipts, oldest first")
    .argument("<name>", oneTarget)
    .option("--json", "print them whole, as a JSON array")
    .addHelpText("after", examples(["receipts show acme/shop#12 --json"], "the chain is damaged"))
    .action((name: string, format: Format) => atDesk(context, load(), ({ show }, desk) => show(desk, name, format)));

  receipts
    .command("verify")
    .description("check each hash, and name the first bad link of each damaged chain")
    .argument("[name]", anyTargets)
    .option("--json", "print JSON")
    .addHelpText("after", examples(["receipts verify", "receipts verify acme/shop#12"], "a chain is damaged"))
    .action((name: string | undefined, format: Format) =>
      atDesk(context, load(), ({ verify }, desk) => verify(desk, name, format)),
    );

  receipts
    .command("replay")
    .description("show a target as it stood after any receipt; it changes nothing")
    .argument("<name>", oneTarget)
    .option("--to <seq>", "the last receipt to apply (default: the newest)", wholeNumber)
    .option("--json", "print the whole state")
    .addHelpText("after", examples(["receipts replay acme/shop#12 --to 40"]))
    .action((name: string, options: Format) =>
      atDesk(context, load(), ({ replay }, desk) => replay(desk, name, options)),
    );

  receipts
    .command("set-aside")
    .description("give up a damaged chain, so that /factory run goes on from the target's branch")
    .argument("<name>", oneTarget)
    .option("--json", "print JSON")
    .addHelpText("after", examples(["receipts set-aside acme/shop#12"], "the chain is sound, or in a newer format"))
    .action((name: string, format: Format) =>
      atDesk(context, import("../target/move.ts"), ({ setAside }, desk) => setAside(desk, name, format)),
    );
}

function addOrders(program: Command, context: Context): void {
  program
    .command("steer")
    .description("tell a target's agents something, as /factory steer does")
    .argument("<name>", oneTarget)
    .argument("<text...>", "what to tell them")
    .option("--issue <number>", "only the agents on this sub-issue", wholeNumber)
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples(
        ['steer acme/shop#12 "Keep the public API"', "steer acme/shop#12 --issue 14 -- Do not pass --force"],
        "the pull request is merged",
      ),
    )
    .action((name: string, words: string[], options: Format) =>
      atDesk(context, import("../target/orders.ts"), ({ steer }, desk) => steer(desk, name, words.join(" "), options)),
    );

  program
    .command("abort")
    .description("stop a target's run and its inquiry, as /factory abort does")
    .argument("<name>", oneTarget)
    .option("--json", "print JSON")
    .addHelpText("after", examples(["abort acme/shop#12"], "there is nothing to stop"))
    .action((name: string, format: Format) =>
      atDesk(context, import("../target/orders.ts"), ({ abort }, desk) => abort(desk, name, format)),
    );
}

function addMoving(program: Command, { configure, teardown, exit }: Context): void {
  const contents = "\nAn export holds no artifacts, settings or credentials. Copy those yourself.";

  program
    .command("export")
    .description("print every receipt, and all memory, for a backup or a move")
    .addHelpText("after", contents)
    .addHelpText("after", "It holds issues' text, so run `umask 077` first to keep the file private.")
    .addHelpText("after", examples(["export > factory.jsonl"], "a damaged chain was left out"))
    .action(async () => {
      const [{ borrowDesk }, { exportAll }] = await Promise.all([
        import("../target/borrow-desk.ts"),
        import("../target/move.ts"),
      ]);
      await exit(await exportAll(await borrowDesk(await configure(), teardown, { create: false })));
    });

  program
    .command("import")
    .description("add an export to this deployment; it overwrites only damage, and is safe to repeat")
    .argument("<file>", "what `factory export` printed, or - for the standard input")
    .option("--json", "print JSON")
    .addHelpText("after", contents)
    .addHelpText("after", examples(["import factory.jsonl"], "a chain was refused, or the export is not whole"))
    .action(async (file: string, format: Format) => {
      const [{ borrowDesk }, { importAll, openInput }] = await Promise.all([
        import("../target/borrow-desk.ts"),
        import("../target/move.ts"),
      ]);
      const input = await openInput(file);
      await exit(await importAll(await borrowDesk(await configure(), teardown, { create: true }), input, format));
    });
}

/** Runs a command against Redis, and exits with the code that it gives. */
async function atDesk<Module>(
  { configure, teardown, exit }: Context,
  loading: Promise<Module>,
  act: (module: Module, desk: Desk) => Promise<number>,
): Promise<never> {
  const [config, { openDesk }, module] = await Promise.all([configure(), import("../target/desk.ts"), loading]);
  return exit(await act(module, await openDesk(config, teardown)));
}

function examples(commands: string[], failure?: string): string {
  const lines = commands.map((command) => `  factory ${command}`).join("\n");
  return `\nExamples:\n${lines}${failure ? `\n\nIt exits 1 if ${failure}.` : ""}`;
}

function wholeNumber(typed: string): number {
  const digits = /^#?([1-9]\d{0,8})$/.exec(typed.trim())?.[1];
  if (!digits) throw new InvalidArgumentError("It must be a whole number, from 1.");
  return Number(digits);
}
