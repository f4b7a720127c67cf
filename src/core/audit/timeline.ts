import type { ProblemCode } from "../problem.ts";
import type { Receipt } from "../receipt.ts";

export interface Moment {
  seq: number;
  at: number;
  type: Receipt["type"];
  /** The attempt, task or commit that it is about. */
  about: string | null;
  problem: ProblemCode | null;
}

/** What only keeps the books: readings of GitHub, progress, and writes that went well. */
const routine =
  /\.(read|seen|located|outlined|measured|found|shown|admitted)$|^(write|action)\.intended$|^issue\.(approved|disputed)$/;

export function timelineOf(receipts: Receipt[]): Moment[] {
  return receipts.filter(({ type }) => !routine.test(type)).map(momentOf);
}

export function momentOf(receipt: Receipt): Moment {
  const { seq, at, type } = receipt;
  return { seq, at, type, about: subjectOf(receipt), problem: ("problem" in receipt && receipt.problem?.code) || null };
}

function subjectOf(receipt: Receipt): string | null {
  if ("attempt" in receipt) return receipt.attempt;
  if ("task" in receipt) return receipt.task;
  if ("proof" in receipt) return receipt.proof.commit;
  if ("to" in receipt) return receipt.to;
  return "commit" in receipt ? receipt.commit : null;
}
