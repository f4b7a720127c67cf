import { limits } from "./limits.ts";
import type { Problem } from "./problem.ts";
import type { Attempt } from "./state.ts";

/** What a workspace's manifest and processes show. */
export interface Evidence {
  name: string;
  /** Why it is not proven to be ours. */
  doubt?: "foreign" | "unmarked" | "link";
  /** The commit that it began at. Without one it holds no work. */
  commit?: string;
  running?: boolean;
}

/** What came of the sweep's own try at storing a diff. */
export type Rescue = { empty: boolean } | { problem: Problem };

export interface Found extends Evidence {
  /** Set if it is named like an attempt's. */
  repositoryId?: string;
  /** Undefined if no receipt knows of it. */
  attempt?: Attempt;
  /** Whether its attempt only reports, so that its files are not work. */
  probe?: boolean;
  /** Set if it is named like a check's: whether those checks are due. */
  checking?: boolean;
  rescue?: Rescue;
}

export type Reason =
  | NonNullable<Evidence["doubt"]>
  | "live"
  | "command"
  | "unexamined"
  | "uncollected"
  | "inspection"
  | "rescued"
  | "spent";

/** Why it stays, or `spent` if it need not. */
export function reasonOf(found: Found, now: number): Reason {
  const { attempt, doubt, running, checking, rescue } = found;
  if (checking || (attempt && !attempt.ending)) return "live";
  if (doubt) return running ? "live" : doubt;
  if (checking === false) return "spent";
  if (!found.repositoryId) return running ? "live" : "command";
  if (holdsWork(found)) {
    if (!rescue) return "unexamined";
    if ("problem" in rescue) return "uncollected";
    if (!attempt && !rescue.empty) return "rescued";
  }
  return keptUntil(found) > now ? "inspection" : "spent";
}

/** Whether it may hold work that no receipt says is stored. */
function holdsWork({ commit, attempt, probe }: Found): boolean {
  if (!commit || probe) return false;
  return !attempt || (attempt.base !== undefined && !attempt.change);
}

/** The computers to release: the spent ones, and past a repository's bound, the oldest whose work is stored. */
export function spentComputers(found: Found[], now: number): string[] {
  const having = (...reasons: Reason[]): Found[] => found.filter((one) => reasons.includes(reasonOf(one, now)));
  const unstored = having("unexamined", "uncollected");
  const stored = having("inspection", "rescued").sort((a, b) => keptUntil(b) - keptUntil(a));
  const surplus = stored.filter((computer, index) => {
    const ahead = [...unstored, ...stored.slice(0, index)];
    const rivals = ahead.filter(({ repositoryId }) => repositoryId === computer.repositoryId);
    return rivals.length >= limits.computersKeptPerRepository;
  });
  return [...having("spent"), ...surplus].map(({ name }) => name);
}

function keptUntil({ attempt }: Found): number {
  return attempt?.keptUntil ?? 0;
}
