import { Hono } from "hono";

export function memoryRoutes(_parts: object): Hono {
  return new Hono();
}
