import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Fault } from "../core/problem.ts";

interface Routes {
  fetch: Parameters<typeof getRequestListener>[0];
}

export interface Listening {
  port: number;
  /** Such as `http://127.0.0.1:3000`. */
  origin: string;
  close(): Promise<void>;
}

export function listenerOf(routes: Routes): RequestListener {
  return getRequestListener((request, env) => routes.fetch(copyable(request), env), { overrideGlobalObjects: false });
}

/** Hono's `bodyLimit` copies a request that gives no length, and Node cannot copy the adapter's imitation of one. */
function copyable(request: Request): Request {
  return request.headers.has("content-length") || !request.body ? request : new Request(request.url, request);
}

export async function listen(routes: Routes | RequestListener, host: string, port: number): Promise<Listening> {
  const server = createServer("fetch" in routes ? listenerOf(routes) : routes);
  await once(server.listen(port, host), "listening").catch((cause: Error) => {
    throw new Fault("port_unavailable", cause.message, { cause });
  });
  const bound = (server.address() as AddressInfo).port;
  return {
    port: bound,
    origin: `http://${host.includes(":") ? `[${host}]` : host}:${bound}`,
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
