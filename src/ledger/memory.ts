import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import {
  type Access,
  type Entry,
  foldMemory,
  type Index,
  type MemoryFact,
  memoryLimits,
  overflowOf,
  type Stub,
  stubsOf,
  whyFull,
} from "../core/memory/entry.ts";
import { Fault } from "../core/problem.ts";
import { cut } from "../text/quote.ts";
import { endOf, faultOf, hashOf, type Kinship, type Link, parsed, verify } from "./chain.ts";
import { Journal, type Line } from "./journal.ts";
import { namesUnder } from "./scan.ts";

export type Draft = Omit<Entry, "id" | "at">;

/** One repository's memory as it is stored. `texts` is by each entry's id. */
interface MemoryDump {
  links: Link[];
  texts: Record<string, string>;
}

const prefix = "factory:memory:";
const endsKey = "factory:ends:memory";
const accessLogMs: number = 90 * 24 * 60 * 60 * 1000;

/** What agents have learned, as receipts. Each repository has one stream, and each attempt one for its accesses. */
export class Memory {
  readonly #redis: Redis;
  readonly #entries: Journal<MemoryFact, Index>;
  readonly #accesses: Journal<Access, number>;

  constructor(redis: Redis) {
    this.#redis = redis;
    this.#entries = new Journal<MemoryFact, Index>(redis, new Map(), foldMemory, endsKey);
    this.#accesses = new Journal<Access, number>(redis, 0, (count, facts) => count + facts.length);
  }

  /** Factory's own note on a repository, which its later targets read. The same id is kept once. */
  async note(repositoryId: number, { id, text }: { id: string; text: string }): Promise<void> {
    const draft: Draft = { scope: "repository", owner: "", text: cut(text, memoryLimits.entryCharacters) };
    await this.commit(repositoryId, draft, id);
  }

  /** Keeps one entry for each `name`, and gives its id, or why there is no room. */
  async commit(
    repositoryId: number,
    { text, ...draft }: Draft,
    name: string = randomUUID(),
  ): Promise<{ id: string; full?: string }> {
    const stub = { ...draft, id: hashOf(`${repositoryId}`, name).slice(0, 12), at: Date.now() };
    // The salt goes with the text, so that the digest cannot confirm a guess at what was deleted.
    const value = JSON.stringify({ salt: randomUUID(), text });
    const fact: MemoryFact = { type: "memory.committed", stub, digest: hashOf(stub.id, value) };
    let full: string | undefined;
    await this.#entries.append(keyOf(repositoryId), (index) => {
      if (index.has(stub.id)) return [];
      full = whyFull(stubsOf(index), stub);
      return full ? [] : [{ fact, beside: { field: stub.id, value } }, ...trimming(index, [fact])];
    });
    return { id: stub.id, full };
  }

  async stubs(repositoryId: number): Promise<Stub[]> {
    return stubsOf(await this.#entries.read(keyOf(repositoryId)));
  }

  /** Oldest first. */
  async entries(repositoryId: number, wanted: (stub: Stub) => boolean = () => true): Promise<Entry[]> {
    const key = keyOf(repositoryId);
    const held = [...(await this.#entries.read(key)).values()].filter(({ stub }) => wanted(stub));
    const values = await this.#entries.beside(
      key,
      held.map(({ stub }) => stub.id),
    );
    return held.flatMap(({ stub, digest }, n) => {
      const value = values[n];
      if (!value) return [];
      confirmText(key, { stub, digest }, value);
      return { ...stub, text: JSON.parse(value).text };
    });
  }

  /** Moves these entries to the scopes that they were proposed for. */
  async promote(repositoryId: number, ids: readonly string[]): Promise<void> {
    await this.#entries.append(keyOf(repositoryId), (index) => {
      const waiting = ids.filter((id) => index.get(id)?.stub.proposed);
      const facts = waiting.map((id): MemoryFact => ({ type: "memory.promoted", id }));
      return [...facts.map((fact) => ({ fact })), ...trimming(index, facts)];
    });
  }

  /** Deletes one entry, or with no id all. Gives how many there were. */
  async forget(repositoryId: number, only?: string): Promise<number> {
    const deleted = await this.#entries.append(keyOf(repositoryId), (index) =>
      [...index.keys()].filter((id) => only === undefined || id === only).map((id) => deletion(id, "admin")),
    );
    return deleted.length;
  }

  /** The ids of the repositories that have a stream, or have lost one. */
  async repositories(): Promise<number[]> {
    const ended = (await this.#redis.hkeys(endsKey)).map((key) => key.slice(prefix.length));
    return [...new Set([...ended, ...(await namesUnder(this.#redis, prefix, "stream"))])].sort().map(Number);
  }

  async dump(repositoryId: number): Promise<MemoryDump> {
    const { links, beside } = await this.#entries.dump(keyOf(repositoryId));
    const dump = { links, texts: Object.fromEntries(Object.entries(beside).sort(([a], [b]) => (a < b ? -1 : 1))) };
    factsOf(repositoryId, dump);
    return dump;
  }

  /** Adds only the receipts that are new here, so an entry that was deleted here stays deleted. */
  restore(repositoryId: number, dump: MemoryDump): Promise<Kinship> {
    const changes = factsOf(repositoryId, dump).map((fact) => {
      if (fact.type === "memory.committed") return { field: fact.stub.id, value: dump.texts[fact.stub.id] };
      return fact.type === "memory.deleted" ? { field: fact.id } : undefined;
    });
    const lines = dump.links.map((link, n) => ({ ...link, beside: changes[n] }));
    return this.#entries.restore(keyOf(repositoryId), lines);
  }

  /** False, with nothing logged, once the attempt has made all its calls. */
  async logAccess(attempt: string, action: string, entries: readonly { id: string }[]): Promise<boolean> {
    const key = accessesKey(attempt);
    const fact: Access = { type: "memory.accessed", action, entries: entries.map(({ id }) => id) };
    const logged = await this.#accesses.append(key, (count) =>
      count < memoryLimits.callsPerAttempt ? [{ fact }] : [],
    );
    await this.#redis.pexpire(key, accessLogMs);
    return logged.length > 0;
  }
}

/** Verifies the chain, and each text by its digest. */
function factsOf(repositoryId: number, { links, texts }: MemoryDump): MemoryFact[] {
  const key = keyOf(repositoryId);
  const { sound, flaw } = verify<MemoryFact>(endOf(key), links);
  if (flaw) throw faultOf(flaw, key);
  for (const held of indexOf(key, sound).values()) {
    const value = texts[held.stub.id];
    if (value) confirmText(key, held, value);
  }
  return sound;
}

function indexOf(key: string, facts: MemoryFact[]): Index {
  try {
    return foldMemory(new Map(), facts);
  } catch (cause) {
    throw new Fault("chain_broken", `The receipts of ${key} cannot be replayed.`, { cause });
  }
}

function confirmText(key: string, { stub: { id }, digest }: { stub: Stub; digest: string }, value: string): void {
  if (hashOf(id, value) === digest && typeof parsed(value)?.text === "string") return;
  throw new Fault("chain_broken", `The entry ${id} of ${key} was changed.`);
}

function trimming(index: Index, facts: MemoryFact[]): Line<MemoryFact>[] {
  return overflowOf(foldMemory(index, facts)).map(({ id }) => deletion(id, "cap"));
}

function deletion(id: string, by: "admin" | "cap"): Line<MemoryFact> {
  return { fact: { type: "memory.deleted", id, by }, beside: { field: id } };
}

export function accessesKey(attempt: string): string {
  return `factory:memory-accesses:${attempt}`;
}

function keyOf(repositoryId: number): string {
  return `${prefix}${repositoryId}`;
}
