import type { Computers, Workspace } from "../src/computers/computer.ts";
import type { Config } from "../src/config/config.ts";
import { type Found, type Reason, reasonOf } from "../src/core/kept.ts";
import { Fault } from "../src/core/problem.ts";
import { lookUpWorkspace } from "../src/steps/look-up-workspace.ts";
import { rescuedName } from "../src/steps/rescue.ts";
import { consult } from "./deployment.ts";
import { openComputers } from "./open-computers.ts";
import { printable, table } from "./table.ts";
import type { Teardown } from "./teardown.ts";

interface Request {
  names: string[];
  confirm?: boolean;
  json?: boolean;
}

interface Row {
  name: string;
  state: Reason;
  reason: string;
  loses: string;
  /** What `--confirm` does to it. */
  action: "remove" | "keep";
  removed: boolean;
}

const ignoredFiles = "ignored files and the agent's home";
const unknown = "all that it holds, which is unknown";

const wording: Record<Reason, [reason: string, loses: string]> = {
  live: ["in use", "work in progress"],
  link: ["a symbolic link", "only the link"],
  unmarked: ["no valid manifest", unknown],
  foreign: ["its manifest names another owner or place", unknown],
  command: ["left by a command, such as factory check", "no agent's work"],
  unexamined: ["the sweep has yet to store its diff", "the only copy of its changes"],
  uncollected: ["its diff could not be collected", "the only copy of its changes"],
  rescued: [`no receipt knows it; its diff is the artifact ${rescuedName}`, ignoredFiles],
  inspection: ["kept for inspection; its diff is stored", ignoredFiles],
  spent: ["the next sweep removes it", ignoredFiles],
};

/** Previews or removes workspaces. Gives the exit code. */
export async function cleanUp(config: Config, { names, confirm, json }: Request, teardown: Teardown): Promise<number> {
  const foundation = await consult(config, teardown);
  const computers = await openComputers(config, undefined, teardown, foundation.deployment);
  const named = names.length > 0;
  const rows: Row[] = [];
  let failed = false;
  for (const workspace of choose(await computers.survey(), names)) {
    try {
      // Looked up just before its removal, since the last one's may have taken long.
      const row = rowOf(await lookUpWorkspace(foundation, workspace), named);
      rows.push(row);
      if (!confirm || row.action === "keep") continue;
      await workspace.remove();
      row.removed = true;
    } catch (error) {
      failed = true;
      console.error(printable(`${workspace.name}: ${foundation.secrets.redact(String(error))}`));
    }
  }
  console.log(json ? JSON.stringify(rows, undefined, 2) : describe(rows, Boolean(confirm)));
  if (confirm && !named) await dropWarmStarts(computers, json);
  return failed || (confirm && named && rows.some(({ removed }) => !removed)) ? 1 : 0;
}

async function dropWarmStarts({ warmStarts }: Computers, quietly?: boolean): Promise<void> {
  const keys = (await warmStarts?.list())?.map(({ key }) => key) ?? [];
  await warmStarts?.drop(keys);
  if (keys.length > 0 && !quietly) console.log(`Warm starts dropped: ${keys.length}. The next task makes a new one.`);
}

function choose(workspaces: Workspace[], names: string[]): Workspace[] {
  const missing = names.filter((name) => !workspaces.some((workspace) => workspace.name === name));
  if (missing.length > 0) throw new Fault("workspace_not_found", printable(missing.join("\n")));
  const chosen = workspaces.filter(({ name }) => names.length === 0 || names.includes(name));
  return chosen.sort((a, b) => a.name.localeCompare(b.name));
}

function rowOf(found: Found, named: boolean): Row {
  const { name, doubt, running, rescue } = found;
  const state = reasonOf(found, Date.now());
  const [words, loses] = wording[state];
  const reason = state === "uncollected" && rescue && "problem" in rescue ? `${words} (${rescue.problem.code})` : words;
  // If Redis was lost just now, its agent is still at work.
  const live = state === "live" || (state === "unexamined" && running);
  return { name, state, reason, loses, action: live || (doubt && !named) ? "keep" : "remove", removed: false };
}

function describe(rows: Row[], confirmed: boolean): string {
  if (rows.length === 0) return "There are no workspaces.";
  const outcome = ({ action, removed }: Row): string => {
    if (confirmed) return removed ? "removed" : "kept";
    return action === "remove" ? "removes" : "keeps";
  };
  const listing = table([
    ["NAME", "REASON", "REMOVAL LOSES", confirmed ? "RESULT" : "--confirm"],
    ...rows.map((row) => [row.name, row.reason, row.loses, outcome(row)]),
  ]);
  if (confirmed) return listing;
  return `${listing}\n\nNothing was removed. Add --confirm to remove; what is not proven to be ours must also be named.`;
}
