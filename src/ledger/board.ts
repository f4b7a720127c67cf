import type { Redis } from "ioredis";
import type { Listing, Summary } from "../core/summary.ts";
import type { Flaw } from "./chain.ts";

/** A hash of each target's summary, by its id. It is written with the target's receipts. */
export const boardKey = "factory:board";
/** A hash of the markers of the targets whose receipts are in the artifact store. */
export const archivedKey = "factory:archived";
/** A hash of the flaw of each target that could not be read when it was last tried. */
export const flawsKey = "factory:flaws";
/** A set of the targets that can be read again, and have had no fresh look since. */
export const mendedKey = "factory:mended";
/** A set of the flawed targets whose issue has been told of this kind of flaw. */
export function toldKey(code: Flaw["code"]): string {
  return `factory:told:${code}`;
}

type Marker = Pick<Listing, "located" | "pullRequest" | "updatedAt">;

/** Every target at a glance. */
export class Board {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** Those in Redis, the most recently changed first. One with a flaw is held, whatever its last receipt said. */
  async all(): Promise<Summary[]> {
    const [rows, flaws] = await Promise.all([this.#redis.hvals(boardKey), this.flaws()]);
    const summaries = rows.map((row): Summary => {
      const summary: Summary = JSON.parse(row);
      const flaw = flaws.get(summary.id);
      return flaw ? { ...summary, stage: "held", live: 0, problems: [flaw.code] } : summary;
    });
    return summaries.sort(latestFirst);
  }

  /** It reads a marker for each target in the whole history, so it is for an admin's commands. */
  async archived(): Promise<Listing[]> {
    const markers = Object.entries(await this.#redis.hgetall(archivedKey));
    return markers.map(([id, marker]) => listingOf(id, marker)).sort(latestFirst);
  }

  /** As it was stored, for a target that is in Redis. */
  async row(id: string): Promise<Summary | undefined> {
    const row = await this.#redis.hget(boardKey, id);
    return row ? JSON.parse(row) : undefined;
  }

  async find(id: string): Promise<Listing | undefined> {
    const [row, marker] = await Promise.all([this.row(id), this.#redis.hget(archivedKey, id)]);
    return row ?? (marker ? listingOf(id, marker) : undefined);
  }

  async flaws(): Promise<Map<string, Flaw>> {
    return new Map(Object.entries(await this.#redis.hgetall(flawsKey)).map(([id, flaw]) => [id, JSON.parse(flaw)]));
  }

  mended(): Promise<string[]> {
    return this.#redis.smembers(mendedKey);
  }

  async forgetMended(id: string): Promise<void> {
    await this.#redis.srem(mendedKey, id);
  }

  /** True for one caller, and not again until the target has been mended. */
  async claimTelling(id: string, { code }: Flaw): Promise<boolean> {
    return (await this.#redis.sadd(toldKey(code), id)) === 1;
  }
}

export function markerOf({ located, pullRequest, updatedAt }: Listing): string {
  return JSON.stringify({ located, pullRequest, updatedAt } satisfies Marker);
}

function listingOf(id: string, stored: string): Listing {
  const marker: Marker = JSON.parse(stored);
  const { repository, number } = marker.located.place;
  return { id, repository, number, ...marker };
}

function latestFirst(a: Listing, b: Listing): number {
  return b.updatedAt - a.updatedAt;
}
