import { explain, type ProblemCode } from "../problem.ts";
import { verdictOf } from "../proof.ts";
import type { Receipt } from "../receipt.ts";
import { momentOf } from "./timeline.ts";

/** What can be amiss without being a problem that stops anything. */
const advice = {
  check_flaky: "A check passed only at the second try. Find the flaky test.",
  check_inherited: "A check fails on the base too. Mend the base.",
  no_checks: "Nothing verified the work. List commands under `checks` in `.github/factory.yml`.",
  hosts_refused: "A computer was refused a host. If the work needs it, allow it in `.github/factory.yml`.",
  waited_for_computer: "An attempt waited for a computer. Add a worker, or raise the limits on computers.",
  attempt_restarted: "An attempt lost its worker and began again. Look in the workers' logs.",
  decision_refused: "The supervisor gave an invalid answer. If that is frequent, give it a stronger model.",
};

type Oddity = keyof typeof advice;

export interface Anomaly {
  at: number;
  code: Oddity | ProblemCode;
  about: string | null;
}

export interface Recommendation {
  code: Anomaly["code"];
  count: number;
  text: string;
}

export function anomaliesIn(receipts: Receipt[]): Anomaly[] {
  const started = new Set<string>();
  return receipts.flatMap((receipt, index) => {
    const { at, about, problem } = momentOf(receipt);
    const codes: Anomaly["code"][] = odditiesIn(receipt);
    if (receipt.type === "attempt.started") {
      if (started.has(receipt.attempt)) codes.push("attempt_restarted");
      started.add(receipt.attempt);
    }
    // A stop is the outcome. And a failed attempt's problem is recorded again when it holds the task.
    const isEcho = receipts
      .slice(Math.max(0, index - 2), index)
      .some((earlier) => earlier.type === "attempt.failed" && earlier.problem.code === problem);
    if (problem && receipt.type !== "run.stopped" && (receipt.type === "attempt.failed" || !isEcho))
      codes.push(problem);
    return codes.map((code) => ({ at, code, about }));
  });
}

/** One for each kind of anomaly, the most frequent first. */
export function recommend(anomalies: Pick<Anomaly, "code">[]): Recommendation[] {
  return [...new Set(anomalies.map(({ code }) => code))]
    .map((code) => ({ code, count: anomalies.filter((one) => one.code === code).length, text: adviceFor(code) }))
    .sort((a, b) => b.count - a.count);
}

function adviceFor(code: Anomaly["code"]): string {
  if (code in advice) return advice[code as Oddity];
  const { cause, fix } = explain(code as ProblemCode);
  return `${cause} ${fix}`;
}

function odditiesIn(receipt: Receipt): Oddity[] {
  const proof = receipt.type === "commit.checked" ? receipt.proof : undefined;
  const refused = "refusedHosts" in receipt ? receipt.refusedHosts : (proof?.refusedHosts ?? []);
  const signs: [Oddity, unknown][] = [
    ["check_flaky", proof?.results.some(({ status }) => status === "flaky")],
    ["check_inherited", proof && verdictOf(proof) === "inherited"],
    ["no_checks", proof && verdictOf(proof) === "unchecked"],
    ["hosts_refused", refused.length > 0],
    ["waited_for_computer", receipt.type === "attempt.delayed"],
    ["decision_refused", receipt.type === "decision.refused"],
  ];
  return signs.flatMap(([code, seen]) => (seen ? [code] : []));
}
