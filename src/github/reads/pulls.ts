import { z } from "zod";
import type { Reader } from "./reader.ts";
import { ReadRefusal } from "./refusal.ts";
import { Pull, ReviewComment } from "./shapes.ts";
import { vetTopics, vetWritings, withheld } from "./text.ts";

export async function vetPulls(reader: Reader, pulls: Pull[]): Promise<Pull[]> {
  const vetted = await vetTopics(reader, pulls);
  return vetted.map((pull) => (isFromFork(reader, pull) ? { ...pull, head: { ...pull.head, ref: withheld } } : pull));
}

/** Refuses unless the pull request's code was pushed to this repository, or merged into it. */
export async function requireTrustedCode(reader: Reader, number: string): Promise<void> {
  const pull = await reader.get(Pull, `/pulls/${number}`);
  if (!isFromFork(reader, pull) || pull.merged_at) return;
  throw new ReadRefusal(403, "Withheld by Factory: this code is from a fork, and no writer has merged it.");
}

/** A comment quotes the code that it is on. Even a merged fork's may be from a commit that was dropped. */
export async function readReviewComments(reader: Reader, number: string, path: string): Promise<object[]> {
  const [pull, comments] = await Promise.all([
    reader.get(Pull, `/pulls/${number}`),
    reader.get(z.array(ReviewComment), path),
  ]);
  const vetted = await vetWritings(reader, comments);
  if (!isFromFork(reader, pull)) return vetted;
  return vetted.map((comment) => ({ ...comment, path: withheld, diff_hunk: withheld }));
}

/** It does not matter who opened it: others may push to a writer's fork. */
function isFromFork({ target }: Reader, { head }: Pull): boolean {
  return head.repo?.id !== target.place.repositoryId;
}
