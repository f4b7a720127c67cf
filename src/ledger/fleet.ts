import type { Redis } from "ioredis";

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

/** The deployment's workers. */
export class Fleet {
  readonly redis: Redis;

  constructor(redis: Redis) {
    this.redis = redis;
  }

  /** By name. One whose heartbeat has lapsed is listed as offline for a while. */
  async workers(): Promise<WorkerRecord[]> {
    return [];
  }
}
