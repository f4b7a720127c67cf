import { readParents } from "../text/parent.ts";
import type { IsWriter } from "./issue.ts";
import type { TargetNode } from "./snapshot-query.ts";

interface Claims {
  /** Writers' issues that name the target as their parent in text, whatever their state. */
  claimants: number[];
  /** Those that are open and have no parent. */
  strays: number[];
}

/** Factory's own issues never count, so a planner cannot name a parent. */
export async function findStrays(target: TargetNode, url: string, isWriter: IsWriter): Promise<Claims> {
  const naming = target.mentions.filter(
    ({ number, body }) => number !== target.number && readParents(body, url).includes(target.number),
  );
  const authors = new Set(naming.flatMap(({ author }) => (author?.__typename === "User" ? [author.login] : [])));
  const writers = await Promise.all([...authors].map(async (login) => (await isWriter(login, 0)) && login));
  const claims = naming.filter(({ author }) => author?.__typename === "User" && writers.includes(author.login));
  return {
    claimants: numbersOf(claims),
    strays: numbersOf(claims.filter(({ state, parent }) => state === "OPEN" && !parent)),
  };
}

function numbersOf(issues: { number: number }[]): number[] {
  return [...new Set(issues.map(({ number }) => number))].sort((a, b) => a - b);
}
