import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Fault } from "../../core/problem.ts";
import { type SetupOptions, setupRoutes } from "./routes.ts";

export interface SetupPage {
  url: string;
  /** Resolves once the App's credentials are saved. The page may be closed at once. */
  created: Promise<void>;
  close(): Promise<void>;
}

/** Serves, on loopback alone, the page where the admin creates Factory's GitHub App. */
export async function createApp({ port, ...options }: SetupOptions & { port: number }): Promise<SetupPage> {
  const progress = new EventEmitter();
  const routes = setupRoutes(options, () => progress.emit("created"));
  const server = createServer(getRequestListener(routes.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: Error) => {
    throw new Fault("setup_port_unavailable", error.message, { cause: error });
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    created: new Promise((resolve) => progress.once("created", resolve)),
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
