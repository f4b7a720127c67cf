import type { Command } from "commander";
import type { Context } from "../context.ts";

export function addCleanupCommands(program: Command, { configure, teardown, exit }: Context): void {
  program
    .command("cleanup")
    .description("show the workspaces that are kept, why, and what removing them would lose")
    .argument("[names...]", "only these workspaces")
    .option("--confirm", "remove them; one that is not proven to be ours only if it is named")
    .option("--json", "print a JSON array")
    .addHelpText(
      "after",
      `
Examples:
  factory cleanup                    changes nothing
  factory cleanup NAME --confirm     removes one
  factory cleanup --confirm          removes all of ours that are not live

It exits 1 if one that it was asked to remove is still there.`,
    )
    .action(async (names: string[], options: { confirm?: boolean; json?: boolean }) => {
      const { cleanUp } = await import("../clean-up.ts");
      await exit(await cleanUp(await configure(), { names, ...options }, teardown));
    });
}
