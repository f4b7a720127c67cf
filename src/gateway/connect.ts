import { Hono } from "hono";

export function connectRoutes(_parts: object): Hono {
  return new Hono();
}
