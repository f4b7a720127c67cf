import type { Redis } from "ioredis";
import { z } from "zod";
import { due } from "../core/due.ts";
import { evolve } from "../core/evolve.ts";
import type { Job } from "../core/job.ts";
import { Fault } from "../core/problem.ts";
import type { Receipt } from "../core/receipt.ts";
import type { Target } from "../core/state.ts";
import { summaryOf } from "../core/summary.ts";
import { endOf, type Kinship, kinship, type Link, verify } from "./chain.ts";
import { Clocks, Marks, Spent } from "./marks.ts";
import { Memory } from "./memory.ts";
import type { Queues } from "./queues.ts";
import { Repositories } from "./repositories.ts";
import { Streams } from "./streams.ts";

const Links = z.array(z.object({ body: z.string(), hash: z.string() })).min(1);

/** A piece of a deployment's records that is restored whole or not at all. */
export const Part = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("target"), id: z.string(), links: Links }),
  z.object({ kind: z.literal("memory"), id: z.int(), links: Links, texts: z.record(z.string(), z.string()) }),
  z.object({ kind: z.literal("disabled"), repositoryId: z.int(), name: z.string() }),
  Spent.extend({ kind: z.literal("spent") }),
  Clocks.extend({ kind: z.literal("clocks") }),
]);
export type Part = z.infer<typeof Part>;

/** Takes a deployment's records out of one Redis, and puts them into another. */
export class Archive {
  readonly #streams: Streams;
  readonly #memory: Memory;
  readonly #marks: Marks;
  readonly #repositories: Repositories;

  constructor(redis: Redis) {
    this.#streams = new Streams(redis);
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
      const links = await this.#streams.links(id);
      const { bad } = verify(id, links);
      yield bad ? brokenAt(id, bad) : { kind: "target", id, links };
    }
    yield { kind: "clocks", ...clocks };
  }

  /** For a chain, says how it stood to the one that is here. Only a longer one adds receipts. */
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

  async #restoreTarget(id: string, links: Link[], queues: Queues): Promise<Kinship> {
    const { sound, bad } = verify(id, links);
    if (bad) throw brokenAt(id, bad);
    const target = replay(id, sound);
    const jobs = due(target, Date.now());
    const summary = summaryOf(target, sound.at(-1)?.at ?? 0);
    for (;;) {
      const kept = await this.#streams.links(id);
      const kin = kinship(links, kept);
      if (kin === "different" || kin === "shorter") return kin;
      // The same chain goes on too, since an earlier import may have died before it enqueued.
      if (!(await this.#streams.extend(id, endOf(id, kept), links.slice(kept.length), jobs.length > 0, summary)))
        continue;
      await Promise.all([...jobs, ...freshLook(target)].map((job) => queues.add(job)));
      return kin;
    }
  }
}

function replay(id: string, receipts: Receipt[]): Target {
  const detail = `The receipts of target ${id} cannot be replayed.`;
  let target: Target | undefined;
  try {
    target = receipts.reduce(evolve, target);
  } catch (cause) {
    throw new Fault("export_invalid", detail, { cause });
  }
  if (target?.id !== id || target.version !== receipts.length) throw new Fault("export_invalid", detail);
  return target;
}

/** A snapshot rebuilds the index of what a run watches. */
function freshLook({ run, place }: Target): Job[] {
  const { repository: _, url: __, ...address } = place;
  return run.status === "running" ? [{ kind: "reconcile", address }] : [];
}

function brokenAt(id: string, link: number): Fault {
  return new Fault("chain_broken", `The first bad link is receipt ${link} of target ${id}.`);
}

function orFault<T>(act: () => Promise<T>): Promise<T | Fault> {
  return act().catch((error) => (error instanceof Fault ? error : Promise.reject(error)));
}
