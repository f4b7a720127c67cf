import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import type { ConnectionOptions } from "node:tls";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { Fault } from "../core/problem.ts";

/** Fails at once if Redis cannot be reached now. Later, commands wait for it to come back. */
export async function connect(url: string, log: Pick<Logger, "warn">): Promise<Redis> {
  let redis: Redis | undefined;
  try {
    redis = new Redis(url, { maxRetriesPerRequest: null, tls: await tlsOf(url) });
    await once(redis, "ready");
  } catch (cause) {
    redis?.disconnect();
    throw new Fault("redis_unreachable", cause instanceof Error ? cause.message : undefined, { cause });
  }
  redis.on("error", (err) => log.warn({ err }, "Redis cannot be reached"));
  return redis;
}

/** `?ca=` names the file of a private certificate authority, which is then the only one trusted. */
async function tlsOf(url: string): Promise<ConnectionOptions | undefined> {
  if (!url.startsWith("rediss://")) return undefined;
  const { hostname, searchParams } = new URL(url);
  const ca = searchParams.get("ca");
  // Hosted servers share an address, and are told apart by name.
  const servername = isIP(hostname.replaceAll(/[[\]]/g, "")) ? undefined : hostname;
  return { servername, ca: ca ? await readFile(ca) : undefined };
}
