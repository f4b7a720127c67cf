import type { Receipt } from "../receipt.ts";

/** Something that a person did to a target after it first started. */
export interface Intervention {
  at: number;
  kind: "restart" | "steer" | "abort" | "answer" | "claim" | "approval" | "review" | "rerun" | "plan" | "investigate";
  /** Null where the receipt names nobody. */
  by: string | null;
}

export function interventionsIn(receipts: Receipt[]): Intervention[] {
  const start = receipts.findIndex(({ type }) => type === "run.started");
  return receipts.slice(start + 1).flatMap((receipt) => {
    const [kind, by = null] = deedIn(receipt) ?? [];
    return kind ? [{ at: receipt.at, kind, by }] : [];
  });
}

function deedIn(receipt: Receipt): [kind: Intervention["kind"], by?: string] | undefined {
  switch (receipt.type) {
    case "run.started":
      return ["restart"];
    case "steer.received":
      return ["steer", receipt.steer.author];
    case "abort.requested":
      return ["abort", receipt.by];
    case "task.answered":
      return ["answer"];
    case "task.claimed":
      return ["claim", receipt.by];
    case "tree.approved":
      return ["approval", receipt.by];
    case "check.rerequested":
      return ["rerun"];
    case "task.added":
      return receipt.followUp?.kind === "review" ? ["review"] : undefined;
    case "inquiry.requested":
      return receipt.asking.replans ? undefined : [receipt.asking.kind, receipt.asking.by];
    default:
      return undefined;
  }
}
