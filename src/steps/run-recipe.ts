import { stripVTControlCharacters } from "node:util";
import type { Computer, ComputerSpec, Computers } from "../computers/computer.ts";
import type { CommandResult, Trial } from "../core/proof.ts";
import type { Recipe } from "../core/recipe.ts";
import { Secrets } from "../text/secrets.ts";
import { installedPath } from "./warm-start-script.ts";

export interface Conditions {
  /** For each command. */
  minutes: number;
  signal: AbortSignal;
  onResult?(result: CommandResult): void;
}

type Command = Pick<CommandResult, "role" | "command">;

/** Tails are kept in receipts, and a failure's goes into a prompt. */
const bytesKept = { passed: 2000, failed: 8000 };
const lengthRedacted = 100_000;
const refusedHostsKept = 10;
const maxInstalledBytes = 1024 * 1024;

const skipped = { status: "skipped", seconds: 0, tail: "" } as const;
const reused = {
  status: "passed",
  seconds: 0,
  tail: "[Not run again: it passed on the base branch, whose lockfiles and manifests are the same.]",
} as const;

/** Test runners take this to mean that nobody is there to watch or to answer. */
const env = { CI: "true" };

/** Runs a recipe in a computer that is made for it, and gone afterwards. */
export async function tryRecipe(
  computers: Computers,
  spec: ComputerSpec,
  recipe: Recipe,
  conditions: Conditions,
): Promise<Trial> {
  conditions.signal.throwIfAborted();
  const computer = await computers.create(spec);
  try {
    return await runRecipe(computer, recipe, conditions, await installedIn(computer, spec));
  } finally {
    await computer.release();
  }
}

/** The setup commands whose result a new computer has from its warm start. */
export async function installedIn(computer: Computer, { from }: ComputerSpec): Promise<string[]> {
  const listed = from && (await computer.read(installedPath, maxInstalledBytes));
  return listed ? JSON.parse(Buffer.from(listed).toString()) : [];
}

/** Nothing runs after a setup command that failed. Every check runs, whatever the others did. */
export async function runRecipe(
  computer: Computer,
  { setup, checks }: Recipe,
  conditions: Conditions,
  installed: readonly string[] = [],
): Promise<Trial> {
  const spared = [...installed];
  const commands = [
    ...setup.map((command): Command => ({ role: "setup", command })),
    ...checks.map((command): Command => ({ role: "check", command })),
  ];
  const results: CommandResult[] = [];
  for (const command of commands) {
    const unready = results.some(({ role, status }) => role === "setup" && status === "failed");
    const done = command.role === "setup" && command.command === spared[0] && spared.shift();
    const known = unready ? skipped : done && reused;
    const result = known ? { ...command, ...known } : await runTwice(computer, command, conditions);
    results.push(result);
    conditions.onResult?.(result);
  }
  const failed = results.some(({ status }) => status === "failed");
  return { results, refusedHosts: failed ? (await computer.refusedHosts()).slice(0, refusedHostsKept) : [] };
}

/** A second try tells a flaky failure. One that ran out of time gets none, so that the limit is a limit. */
async function runTwice(computer: Computer, command: Command, conditions: Conditions): Promise<CommandResult> {
  const first = await runOnce(computer, command, conditions);
  if (first.status === "passed" || first.timedOut) return first;
  const second = await runOnce(computer, command, conditions);
  // The first failure may have left things that make the second say less.
  return { ...first, status: second.status === "passed" ? "flaky" : "failed" };
}

async function runOnce(computer: Computer, command: Command, { minutes, signal }: Conditions): Promise<CommandResult> {
  const timeoutMs = minutes * 60_000;
  const began = performance.now();
  // So that a failing line, or a failing stage of a pipeline, ends the command.
  const { code, output } = await computer.run(`set -eo pipefail; ${command.command}`, { env, timeoutMs, signal });
  const elapsedMs = performance.now() - began;

  const status = code === 0 ? "passed" : "failed";
  const plain = stripVTControlCharacters(output).replaceAll("\0", "").trimEnd();
  // Before the cut, since half of a secret is no longer known for one.
  const redacted = (await Secrets.open()).redact(plain.slice(-lengthRedacted));
  const log = Buffer.from(redacted).subarray(-bytesKept[status]).toString();
  const result = { ...command, status, seconds: Math.round(elapsedMs / 1000) } as const;
  if (code === 0) return { ...result, tail: log };

  // A timer may fire a moment early.
  const timedOut = code === null && elapsedMs > timeoutMs - 100;
  const ending = timedOut ? `Ended at the limit of ${minutes} min.` : code === null ? "Killed." : `Exit code ${code}.`;
  return { ...result, tail: `${log}\n[${ending}]`.trimStart(), ...(timedOut && { timedOut }) };
}
