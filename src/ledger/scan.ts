import type { Redis } from "ioredis";

/** What follows the prefix in each key of this type, in order. Unlike KEYS, it does not hold Redis up. */
export async function namesUnder(redis: Redis, prefix: string, type: "stream" | "hash"): Promise<string[]> {
  const names = new Set<string>();
  for await (const keys of redis.scanStream({ match: `${prefix}*`, type, count: 1000 })) {
    for (const key of keys) names.add(key.slice(prefix.length));
  }
  return [...names].sort();
}
