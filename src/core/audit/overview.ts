import { type Recommendation, recommend } from "./anomalies.ts";
import type { Audit } from "./audit.ts";

interface Tally {
  attempts: number;
  rework: number;
  tokens: number;
  interventions: number;
}

/** The report across a repository's audits. */
interface Overview {
  repository: string;
  merged: number;
  total: Tally;
  /** The last to end comes first. */
  targets: (Tally & Pick<Audit, "issue" | "outcome">)[];
  recommendations: Recommendation[];
}

/** An audit covers its target's earlier endings too, so only each target's last counts. */
export function overviewOf(all: Audit[]): Overview {
  const inOrder = all.toSorted((a, b) => a.endedAt - b.endedAt || a.head - b.head);
  const audits = [...new Map(inOrder.map((audit) => [audit.target, audit])).values()].sort(
    (a, b) => b.endedAt - a.endedAt,
  );
  return {
    repository: audits[0]?.repository ?? "",
    merged: audits.filter(({ outcome }) => outcome === "merged").length,
    total: tallyOf(audits),
    targets: audits.map((audit) => ({ issue: audit.issue, outcome: audit.outcome, ...tallyOf([audit]) })),
    recommendations: recommend(audits.flatMap(({ anomalies }) => anomalies)),
  };
}

export function tallyOf(audits: Audit[]): Tally {
  return {
    attempts: audits.flatMap(({ attempts }) => attempts).length,
    rework: audits.flatMap(({ rework }) => rework).reduce((total, { attempts }) => total + attempts, 0),
    tokens: audits.reduce((total, { tokens }) => total + tokens.total, 0),
    interventions: audits.flatMap(({ interventions }) => interventions).length,
  };
}
