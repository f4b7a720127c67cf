import type { Redis } from "ioredis";
import { checker, routesOfWorker } from "../core/route.ts";
import { fenced } from "./fenced.ts";

/** A worker, as it last described itself. */
export interface WorkerRecord {
  id: string;
  name: string;
  version: string;
  labels: string[];
  /** The agents that it found, and can run. */
  agents: { name: string; version: string }[];
  capacity: number;
  /** How many attempts it is preparing or running. */
  busy: number;
  /** The ids of the repositories in its cache. */
  repositories: number[];
  state: "working" | "leaving" | "offline";
  startedAt: number;
  seenAt: number;
}

/** The worker whose computer has an attempt's latest work. */
interface Holder {
  worker: string;
  /** Whether it has put that work in the artifact store, for another to go on with. */
  handedOver: boolean;
  /** Set while it makes a new computer, which does not have that work yet. */
  furnishing?: boolean;
}

/** What the next worker needs in order to go on with an attempt's conversation. The rest is in the computer. */
export interface Bookmark {
  /** The gateway that the agent was given. */
  gatewayUrl?: string;
  /** The agent's name for the conversation, once it has the prompt. */
  session?: string;
  /** What has been said to the agent's latest process, each noted before it was sent. */
  said: { id: string; text: string; steers: number[]; heard: boolean }[];
  /** How much of the attempt's time is gone. */
  spentMs: number;
  /** Whether its last worker let go in good order. */
  paused: boolean;
}

export const heartbeatMs = 10_000;
const listedMs = 24 * 3_600_000;
const heldMs = 7 * 24 * 3_600_000;

const workersKey = "factory:fleet:workers";
/** Redis expires it, so hosts need not agree on the time. */
const pulseKey = (worker: string): string => `factory:fleet:pulse:${worker}`;
const holderKey = (attempt: string): string => `factory:fleet:holder:${attempt}`;
const bookmarkKey = (attempt: string): string => `factory:fleet:bookmark:${attempt}`;

/** The deployment's workers. */
export class Fleet {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async beat(record: WorkerRecord): Promise<void> {
    await Promise.all([
      this.#redis.set(pulseKey(record.id), 1, "PX", 3 * heartbeatMs),
      this.#redis.hset(workersKey, record.id, JSON.stringify(record)),
    ]);
  }

  /** By name. One whose heartbeat has lapsed is listed as offline for a while. */
  async workers(): Promise<WorkerRecord[]> {
    const records = (await this.#redis.hvals(workersKey)).map((row): WorkerRecord => JSON.parse(row));
    const pulses = await Promise.all(records.map(({ id }) => this.#redis.exists(pulseKey(id))));
    return records
      .map((record, n): WorkerRecord => (pulses[n] ? record : { ...record, state: "offline", busy: 0 }))
      .sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
  }

  /** Every route that a working worker serves. */
  async served(): Promise<string[]> {
    return [...new Set((await this.workers()).filter(({ state }) => state === "working").flatMap(routesOf))];
  }

  /** Forgets the workers that have been offline for a day. */
  async prune(): Promise<void> {
    for (const { id, state, seenAt } of await this.workers()) {
      if (state === "offline" && seenAt < Date.now() - listedMs) await this.#redis.hdel(workersKey, id);
    }
  }

  async holderOf(attempt: string): Promise<Holder | undefined> {
    const holder = await this.#redis.get(holderKey(attempt));
    return holder ? JSON.parse(holder) : undefined;
  }

  async hold(attempt: string, holder: Holder): Promise<void> {
    await fenced(this.#redis, "SET", holderKey(attempt), JSON.stringify(holder), "PX", heldMs);
  }

  async bookmarkOf(attempt: string): Promise<Bookmark> {
    const bookmark = await this.#redis.get(bookmarkKey(attempt));
    return bookmark ? JSON.parse(bookmark) : { said: [], spentMs: 0, paused: false };
  }

  async mark(attempt: string, bookmark: Bookmark): Promise<void> {
    await fenced(this.#redis, "SET", bookmarkKey(attempt), JSON.stringify(bookmark), "PX", heldMs);
  }

  async dropBookmark(attempt: string): Promise<void> {
    await fenced(this.#redis, "DEL", bookmarkKey(attempt));
  }
}

export function routesOf({ agents, labels }: WorkerRecord): string[] {
  return [checker, ...agents.map(({ name }) => name)].flatMap((agent) => routesOfWorker(agent, labels));
}
