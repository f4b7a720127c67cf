import { fingerprint } from "../fingerprint.ts";
import { limits } from "../limits.ts";
import { resultOf } from "../lookup.ts";
import type { DeliveryResult } from "../result.ts";
import type { Steer, Target } from "../state.ts";
import { type Evidence, evidenceOf, type Inquiry, isOver, openInquiry, probesOf, type Subject } from "./inquiry.ts";

/** All that the supervisor is told. */
export interface Dossier {
  kind: Inquiry["kind"];
  issue: number;
  subject: Subject;
  question: string;
  steers: Steer[];
  evidence: Evidence[];
  /** What the attempt said that found its task too large. */
  tooLarge: DeliveryResult | null;
  roundsLeft: number;
}

/** One question to the supervisor. */
export interface Supervision {
  inquiry: string;
  /** Counts from 1. Each is paid for once. */
  ask: number;
  dossier: Dossier;
  /** The dossier's fingerprint. An answer is applied only if that is still the same. */
  basis: string;
  /** Why the last answer was refused. */
  flaw: string | null;
}

/** The supervisor is asked only at a boundary: when none of the inquiry's tasks is left to do. */
export function supervisionOf(target: Target): Supervision | undefined {
  const inquiry = openInquiry(target);
  if (inquiry?.phase !== "gathering" || !inquiry.subject || !probesOf(target, inquiry).every(isOver)) return undefined;
  const { id, kind, issue, subject, question, replans = "", rounds, asks, flaw } = inquiry;
  const dossier: Dossier = {
    kind,
    issue,
    subject,
    question,
    steers: target.steers.filter((steer) => hears(inquiry, steer)),
    evidence: evidenceOf(target, inquiry),
    tooLarge: resultOf(target.attempts[replans]) ?? null,
    roundsLeft: limits.roundsPerInquiry - rounds,
  };
  return { inquiry: id, ask: asks + 1, dossier, basis: fingerprint(dossier), flaw: flaw ?? null };
}

export function hears({ comment, issue }: Inquiry, steer: Steer): boolean {
  return steer.id > comment && (steer.issue ?? issue) === issue;
}
