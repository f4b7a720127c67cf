import type { Command } from "commander";
import type { Context } from "../context.ts";
import { print, printJson, terminal } from "../output.ts";

type Actions = typeof import("../fleet.ts");

interface Format {
  json?: boolean;
}

export function addFleetCommands(program: Command, context: Context): void {
  const { configure, teardown, exit } = context;

  function define(parent: Command, name: string, description: string, examples: string[]): Command {
    return parent
      .command(name)
      .description(description)
      .option("--json", "print JSON")
      .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`);
  }

  async function answer(action: keyof Actions, { json }: Format, name = ""): Promise<never> {
    const actions: Actions = await import("../fleet.ts");
    const { value, text } = await actions[action](await configure(), teardown, name);
    await (json ? printJson(terminal, value) : print(terminal, text));
    return exit(0);
  }

  define(program, "workers", "list the workers, with their agents and their load", [
    "factory workers",
    `factory workers --json | jq '.[] | select(.state == "offline") | .name'`,
  ]).action((format: Format) => answer("workers", format));

  define(program, "identity", "print the id of this data folder's worker, without starting it", [
    "factory identity",
    "FACTORY_DATA=/srv/factory-2 factory identity --json",
  ]).action((format: Format) => answer("identity", format));

  const repositories = program.command("repositories").description("turn Factory off and on for a repository");

  define(repositories, "list", "list the repositories that the App is installed on, and those that are disabled", [
    "factory repositories list",
  ]).action((format: Format) => answer("repositories", format));

  define(repositories, "disable", "stop a repository's runs, and refuse new ones", [
    "factory repositories disable acme/shop",
  ])
    .argument("<name>", "owner/repo, or its URL")
    .action((name: string, format: Format) => answer("disable", format, name));

  define(repositories, "enable", "accept a repository's runs again; none restarts until a writer asks", [
    "factory repositories enable acme/shop",
  ])
    .argument("<name>", "owner/repo, or its URL")
    .action((name: string, format: Format) => answer("enable", format, name));
}
