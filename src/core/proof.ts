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

export interface CommandResult {
  role: "setup" | "check";
  command: string;
  /** `flaky` passed at the second try. `inherited` fails on the base too. `skipped` follows a failed setup. */
  status: "passed" | "flaky" | "failed" | "inherited" | "skipped";
  seconds: number;
  /** The end of its output. Untrusted. */
  tail: string;
}

export type Verdict = "passed" | "failed" | "inherited" | "unchecked";

export function verdictOf({ results }: Proof): Verdict {
  if (results.some(({ status }) => status === "failed")) return "failed";
  if (results.some(({ status }) => status === "inherited")) return "inherited";
  return results.some(({ role }) => role === "check") ? "passed" : "unchecked";
}

/** The commands that ended this way, each with the end of its output. */
export function logOf({ results, refusedHosts }: Proof, wanted: "failed" | "inherited"): string {
  const logs = results.filter(({ status }) => status === wanted).map(({ command, tail }) => `$ ${command}\n${tail}`);
  const refused = refusedHosts.length > 0 ? [`The network refused these hosts: ${refusedHosts.join(" ")}`] : [];
  return [...logs, ...refused].join("\n\n");
}
