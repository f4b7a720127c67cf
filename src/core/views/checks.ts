import { type Proof, type Verdict, verdictOf } from "../proof.ts";
import type { Target } from "../state.ts";
import type { Surface } from "../surface.ts";

const checkName = "Factory";

const outcomes: Record<Verdict, Pick<Surface<"check">, "conclusion" | "title">> = {
  passed: { conclusion: "success", title: "The checks passed" },
  failed: { conclusion: "failure", title: "The checks failed" },
  inherited: { conclusion: "failure", title: "The checks fail on the base too" },
  unchecked: { conclusion: "neutral", title: "Not verified" },
};

/** One check run on each head that was checked. An earlier head's is written once, and then leaves the view. */
export function checkRuns({ run, branch, heads, proofs, shown }: Target): Surface[] {
  if (run.status !== "running") return [];
  return heads.flatMap((head): Surface[] => {
    const key = `check:${head}`;
    const proof = proofs[head];
    if (!proof || (head !== branch.head && shown[key]?.fingerprint)) return [];
    const summary = { template: "check", values: described(proof) };
    return [{ kind: "check", key, name: checkName, head, ...outcomes[verdictOf(proof)], summary }];
  });
}

function described(proof: Proof): object {
  return { ...proof, verdict: verdictOf(proof) };
}
