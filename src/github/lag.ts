import { setTimeout } from "node:timers/promises";
import { statusOf } from "./errors.ts";

/** GitHub's reads can trail its writes by seconds. */
export function outwaitLag(): Promise<void> {
  return setTimeout(4000);
}

/**
 * A write that got no answer, or a server's error, may have taken effect. The retry looks before it creates, and a
 * look that came at once could miss what was made. Octokit gives a broken connection the status 500.
 */
export async function outwaitDoubt(error: unknown): Promise<void> {
  if (Number(statusOf(error)) >= 500) await outwaitLag();
}
