import { setTimeout } from "node:timers/promises";
import { Hono } from "hono";
import type { Redis } from "ioredis";

/** A Redis that hangs keeps its connection open, so only silence gives it away. */
const patienceMs = 1000;

/** `/healthz` does not ask Redis, since restarting this process would not bring Redis back. */
export function healthRoutes(redis: Redis, isServing: () => boolean = () => true): Hono {
  return new Hono()
    .get("/healthz", (context) => context.text("ok"))
    .get("/readyz", async (context) => {
      if (!isServing()) return context.text("Factory is starting or shutting down.", 503);
      return (await answers(redis)) ? context.text("ok") : context.text("Redis cannot be reached.", 503);
    });
}

async function answers(redis: Redis): Promise<boolean> {
  if (redis.status !== "ready") return false;
  const pong = await Promise.race([redis.ping().catch(() => ""), setTimeout(patienceMs, "", { ref: false })]);
  return pong === "PONG";
}
