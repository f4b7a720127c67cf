/** What Factory saw when it ran the repository's checks on one commit. */
export interface Proof {
  commit: string;
  /** The setup commands, then the checks. Empty if the repository has no checks. */
  results: CommandResult[];
  /** What the change does to the checks themselves. Both are paths, and untrusted. */
  tampering: { deletedTests: string[]; changedRunners: string[] };
  /** The hosts that the computer was not allowed to reach. */
  refusedHosts: string[];
}

/** One run of a recipe in one computer. */
export type Trial = Pick<Proof, "results" | "refusedHosts">;

export interface CommandResult {
  role: "setup" | "check";
  command: string;
  /** `flaky` passed at the second try. `inherited` fails on the base too. `skipped` follows a failed setup. */
  status: "passed" | "flaky" | "failed" | "inherited" | "skipped";
  seconds: number;
  /** Set if it was ended at the time limit. */
  timedOut?: true;
  /** The end of its output. Untrusted. */
  tail: string;
}

export type Verdict = "passed" | "failed" | "inherited" | "unchecked";

export function verdictOf({ results }: Trial): Verdict {
  if (results.some(({ status }) => status === "failed")) return "failed";
  if (results.some(({ status }) => status === "inherited")) return "inherited";
  return results.some(({ role }) => role === "check") ? "passed" : "unchecked";
}

/** Marks the failures that the base shows too. A command that only hangs with the change is the change's doing. */
export function markInherited(results: CommandResult[], onBase: CommandResult[]): CommandResult[] {
  return results.map((result, index) => {
    const base = onBase[index];
    const shared = result.status === "failed" && base?.status === "failed" && (base.timedOut || !result.timedOut);
    return shared ? { ...result, status: "inherited" } : result;
  });
}

/** What the tails share. A comment cuts a longer log at its end, which is where the error is. */
const logRoom = 8000;

/** The commands that ended this way, each with the end of its output. */
export function logOf({ results, refusedHosts }: Trial, wanted: "failed" | "inherited"): string {
  const ended = results.filter(({ status }) => status === wanted);
  const logs = ended.map(({ command, tail }) => `$ ${command}\n${tail.slice(-Math.ceil(logRoom / ended.length))}`);
  const refused = refusedHosts.length > 0 ? [`The network refused these hosts: ${refusedHosts.join(" ")}`] : [];
  return [...logs, ...refused].join("\n\n");
}
