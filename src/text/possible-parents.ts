import { referencesIn } from "./references.ts";

export const partOf = "(?:part|child|sub-?(?:issue|task)) of";
/** Spares most bodies any further reading. */
export const speaksOfParent = new RegExp(`(?<![a-z])(?:parent|${partOf})(?![a-z])`, "i");

/** All that `readParents` would find, among others. It parses no Markdown, so a webhook can wait for it. */
export function possibleParents(body: string, repositoryUrl: string): number[] {
  if (!speaksOfParent.test(body)) return [];
  const refs = new Set(referencesIn(body, repositoryUrl).map(({ ref }) => ref));
  return [...refs].filter((ref) => ref.startsWith("#")).map((ref) => Number(ref.slice(1)));
}
