export const sharedScopes = ["agent", "repository"] as const;
export const writableScopes = ["target", "task", "candidate", "integration"] as const;
export const scopes = [...sharedScopes, ...writableScopes] as const;
export type Scope = (typeof scopes)[number];

/** One scope of one owner: an agent, a target, a task or an attempt. The repository's own has no owner. */
export interface Home {
  scope: Scope;
  owner: string;
}

/** All that a receipt says of an entry. Its text is kept apart, so that it can be deleted. */
export interface Stub extends Home {
  id: string;
  at: number;
  /** Unset for what Factory itself wrote. */
  source?: { target: string; attempt: string };
  /** Where it moves once it has earned that. */
  proposed?: Home;
}

export interface Entry extends Stub {
  text: string;
}

export type MemoryFact =
  | { type: "memory.committed"; stub: Stub; digest: string }
  | { type: "memory.promoted"; id: string }
  | { type: "memory.deleted"; id: string; by: "admin" | "cap" };

/** It names entries and holds no words, not even a query's. */
export interface Access {
  type: "memory.accessed";
  action: string;
  entries: string[];
}

/** A repository's entries by id, oldest first. */
export type Index = ReadonlyMap<string, { stub: Stub; digest: string }>;

export const memoryLimits = {
  entryCharacters: 1000,
  entriesPerScope: 50,
  lessonsPerAttempt: 5,
  /** In each repository. Past these, the oldest of the kind makes room. */
  kept: { lesson: 200, note: 50, working: 2000 },
  callsPerAttempt: 200,
  answerCharacters: 16_000,
  promptCharacters: 4000,
} as const;

function kindOf({ scope, source }: Stub): keyof typeof memoryLimits.kept {
  if (!source) return "note";
  return sharedScopes.some((shared) => shared === scope) ? "lesson" : "working";
}

export function livesIn(stub: Home, { scope, owner }: Home): boolean {
  return stub.scope === scope && stub.owner === owner;
}

export function foldMemory(before: Index, facts: readonly MemoryFact[]): Index {
  if (facts.length === 0) return before;
  const index = new Map(before);
  for (const fact of facts) {
    if (fact.type === "memory.committed") {
      index.set(fact.stub.id, { stub: fact.stub, digest: fact.digest });
      continue;
    }
    const held = index.get(fact.id);
    index.delete(fact.id);
    if (fact.type !== "memory.promoted" || !held) continue;
    const { proposed, ...stub } = held.stub;
    index.set(fact.id, { ...held, stub: { ...stub, ...proposed } });
  }
  return index;
}

export function stubsOf(index: Index): Stub[] {
  return Array.from(index.values(), ({ stub }) => stub);
}

/** What must go to bring a repository back within its caps. */
export function overflowOf(index: Index): Stub[] {
  const stubs = stubsOf(index);
  return Object.entries(memoryLimits.kept).flatMap(([kind, most]) =>
    stubs.filter((stub) => kindOf(stub) === kind).slice(0, -most),
  );
}

/** Why there is no room for it, if there is none. */
export function whyFull(stubs: readonly Stub[], next: Stub): string | undefined {
  const { entriesPerScope, lessonsPerAttempt } = memoryLimits;
  if (!next.source) return undefined;
  if (stubs.filter((stub) => livesIn(stub, next)).length >= entriesPerScope) {
    return `The ${next.scope} scope is full: it holds ${entriesPerScope} entries.`;
  }
  const lessons = stubs.filter(({ proposed, source }) => proposed && source?.attempt === next.source?.attempt);
  const spent = next.proposed && lessons.length >= lessonsPerAttempt;
  return spent ? `An attempt may offer ${lessonsPerAttempt} lessons, and this one has.` : undefined;
}
