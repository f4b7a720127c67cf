import { EventEmitter } from "node:events";
import { listen } from "../listen.ts";
import { type SetupOptions, setupRoutes } from "./routes.ts";

interface SetupPage {
  url: string;
  /** Resolves once the App's credentials are saved. The page may be closed at once. */
  created: Promise<void>;
  close(): Promise<void>;
}

/** Serves, on loopback alone, the page where the admin creates Factory's GitHub App. */
export async function createApp({ port, ...options }: SetupOptions & { port: number }): Promise<SetupPage> {
  const progress = new EventEmitter();
  const routes = setupRoutes(options, () => progress.emit("created"));
  const server = await listen(routes, "127.0.0.1", port);
  return {
    url: `http://127.0.0.1:${server.port}/`,
    created: new Promise((resolve) => progress.once("created", resolve)),
    close: server.close,
  };
}
