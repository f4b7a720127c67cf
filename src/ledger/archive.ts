import type { Redis } from "ioredis";
import { z } from "zod";
import { addressOf } from "../core/address.ts";
import { due } from "../core/due.ts";
import type { Job } from "../core/job.ts";
import { Fault } from "../core/problem.ts";
import type { Target } from "../core/state.ts";
import { type Listing, type Summary, summaryOf } from "../core/summary.ts";
import { endOf, faultOf, type Kinship, kinship, type Link, Links, sealAll, verify } from "./chain.ts";
import { Clocks, Marks, Spent } from "./marks.ts";
import { Memory } from "./memory.ts";
import type { Queues } from "./queues.ts";
import { Repositories } from "./repositories.ts";
import { type Chain, replay, Streams } from "./streams.ts";
import { nameOf, type Store, Vault } from "./vault.ts";

/** A piece of a deployment's records that is restored whole or not at all. */
export const Part = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("target"), id: z.string().regex(/^\d+-\d+$/), links: Links }),
  z.object({ kind: z.literal("memory"), id: z.int(), links: Links, texts: z.record(z.string(), z.string()) }),
  z.object({ kind: z.literal("disabled"), repositoryId: z.int(), name: z.string() }),
  Spent.extend({ kind: z.literal("spent") }),
  Clocks.extend({ kind: z.literal("clocks") }),
]);
export type Part = z.infer<typeof Part>;

/** Takes a deployment's records out of one Redis, and puts them into another. */
export class Archive {
  readonly #streams: Streams;
  readonly #vault: Vault;
  readonly #memory: Memory;
  readonly #marks: Marks;
  readonly #repositories: Repositories;

  constructor(redis: Redis, store: Store) {
    this.#streams = new Streams(redis, store);
    this.#vault = new Vault(store);
    this.#memory = new Memory(redis);
    this.#marks = new Marks(redis);
    this.#repositories = new Repositories(redis);
  }

  /** Targets come after all that their jobs rely on. A damaged chain gives a fault in its place. */
  async *parts(): AsyncGenerator<Part | Fault> {
    // Read first, so that a sweep goes over whatever happens during the export.
    const clocks = await this.#marks.clocks();
    const disabled = [...(await this.#repositories.disabled())].sort(([a], [b]) => a - b);
    for (const [repositoryId, name] of disabled) yield { kind: "disabled", repositoryId, name };
    for await (const spent of this.#marks.spending()) yield { kind: "spent", ...spent };
    for (const id of await this.#memory.repositories()) {
      yield await orFault(async (): Promise<Part> => ({ kind: "memory", id, ...(await this.#memory.dump(id)) }));
    }
    for (const id of await this.#streams.ids()) {
      const { links, flaw } = await this.#streams.chain(id);
      yield flaw ? faultOf(flaw, `target ${id}`) : { kind: "target", id, links };
    }
    yield { kind: "clocks", ...clocks };
  }

  /** For a chain, says how it stood to the one that is here. Only a longer one, or one that mends, adds receipts. */
  restore(part: Part, queues: Queues): Promise<Kinship | Fault | undefined> {
    return orFault(async () => {
      if (part.kind === "target") return this.#restoreTarget(part.id, part.links, queues);
      if (part.kind === "memory") return this.#memory.restore(part.id, part);
      if (part.kind === "disabled") await this.#repositories.disable(part.repositoryId, part.name);
      if (part.kind === "spent") await this.#marks.mergeSpent(part);
      if (part.kind === "clocks") await this.#marks.mergeClocks(part);
      return undefined;
    });
  }

  /**
   * Gives a flawed target a new chain, and keeps what is left of the old one in the store. The new one has seen every
   * label so far, so only a writer's next word starts a run. False if there is no flaw that this may mend.
   */
  async setAside({ id, located }: Listing): Promise<boolean> {
    const { links, end, flaw } = await this.#streams.chain(id);
    if (!flaw) return false;
    if (flaw.code === "format_newer") throw faultOf(flaw, `target ${id}`);
    await this.#vault.keepBeside(id, `set-aside-${nameOf(end)}`, { links });
    const at = Date.now();
    const fresh = sealAll(id, [
      { type: "target.located", ...located, seq: 1, at },
      { type: "events.seen", seen: { at, ids: [] }, seq: 2, at },
    ]);
    const isWritten = await this.#streams.write(id, end.hash, 0, fresh, false, opened(id, fresh).summary);
    await this.#streams.chain(id);
    return isWritten;
  }

  async #restoreTarget(id: string, offered: Link[], queues: Queues): Promise<Kinship> {
    const whole = opened(id, offered);
    for (;;) {
      const kept = await this.#streams.chain(id);
      const links = kept.flaw ? mended(id, offered, kept) : offered;
      const kin = kept.flaw ? "longer" : kinship(links, kept.links);
      // The same chain goes on too, since an earlier import may have died before it enqueued.
      if (kin === "different" || kin === "shorter" || (kin === "same" && kept.archived)) return kin;
      const { jobs, summary, target } = links === offered ? whole : opened(id, links);
      const after = kept.flaw || kept.archived ? 0 : kept.links.length;
      if (!(await this.#streams.write(id, kept.end.hash, after, links.slice(after), jobs.length > 0, summary)))
        continue;
      if (kept.flaw) await this.#streams.chain(id);
      await Promise.all([...jobs, ...freshLook(target)].map((job) => queues.add(job)));
      return kin;
    }
  }
}

/** Verifies and replays a whole chain. Its hashes have no key, so it may hold anything. */
function opened(id: string, links: Link[]): { target: Target; jobs: Job[]; summary: Summary } {
  const { target, sound, flaw } = replay(undefined, verify(endOf(id), links));
  if (flaw) throw faultOf(flaw, `target ${id}`);
  const detail = `The receipts of target ${id} cannot be replayed.`;
  if (target?.id !== id) throw new Fault("export_invalid", detail);
  try {
    return { target, jobs: due(target, Date.now()), summary: summaryOf(target, z.int().parse(sound.at(-1)?.at)) };
  } catch (cause) {
    throw new Fault("export_invalid", detail, { cause });
  }
}

/**
 * The offered links, and then what Redis has beyond them. They must reach the recorded end: a shorter history could
 * lack a stop, or work that was paid for.
 */
function mended(id: string, offered: Link[], { links, end }: Chain): Link[] {
  if (offered[end.seq - 1]?.hash === end.hash) return offered;
  const lacking = end.seq - offered.length;
  const joined = lacking > 0 ? [...offered, ...links.slice(-lacking)] : offered;
  const { flaw } = verify(endOf(id), joined, end);
  if (!flaw) return joined;
  const detail = `The export does not mend receipt ${flaw.link} of target ${id}. Use a later one, or set the target aside.`;
  throw new Fault(flaw.code, detail);
}

/** A snapshot rebuilds the index of what a run watches. */
function freshLook({ run, place }: Target): Job[] {
  return run.status === "running" ? [{ kind: "reconcile", address: addressOf(place) }] : [];
}

function orFault<T>(act: () => Promise<T>): Promise<T | Fault> {
  return act().catch((error) => (error instanceof Fault ? error : Promise.reject(error)));
}
