import type { Hono } from "hono";
import type { Redis } from "ioredis";
import { collectDefaultMetrics, Registry, register } from "prom-client";
import { healthRoutes } from "./health.ts";

/** For an admin's own network. The port that takes webhooks is public, and gets only the health routes. */
export function operationsRoutes(redis: Redis, isServing: () => boolean): Hono {
  const ofNode = new Registry();
  collectDefaultMetrics({ register: ofNode });
  return healthRoutes(redis, isServing).get("/metrics", async (context) =>
    context.body(await Registry.merge([register, ofNode]).metrics(), 200, { "content-type": register.contentType }),
  );
}
