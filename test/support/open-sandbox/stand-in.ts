import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Container, type Image, startContainer } from "./container.ts";
import { type EgressMode, type Service, viewOf } from "./network.ts";
import { Order, objectionTo } from "./order.ts";
import { pageOf } from "./page.ts";
import { type Answer, proxy, reply } from "./proxy.ts";
import { conflict, noSnapshot, snapshotStore } from "./snapshots.ts";

export interface StandInOptions {
  images: Record<string, Image>;
  mode?: EgressMode;
  /** If not, their routes answer 501. */
  hasSnapshots?: boolean;
}

interface Sandbox {
  id: string;
  order: Order;
  state: "Running" | "Terminated";
  container: Container;
}

const notFound: Answer = [404, { code: "DOCKER::SANDBOX_NOT_FOUND", message: "Sandbox not found." }];
const notRunning: Answer = [409, { code: "DOCKER::SANDBOX_NOT_RUNNING", message: "Sandbox is not running." }];

/** An OpenSandbox server on loopback, for the routes that Factory calls. Its sandboxes really run commands. */
export async function startOpenSandbox({ images, mode = "dns+nft", hasSnapshots = true }: StandInOptions) {
  const apiKey = randomUUID();
  const sandboxes = new Map<string, Sandbox>();
  const snapshots = snapshotStore((id) => [...sandboxes.values()].some(({ order }) => order.snapshotId === id));
  const services: Service[] = [];
  const trouble = {
    /** How many of the next creates make a sandbox, yet answer 500. */
    failedCreates: 0,
    /** How many of the next requests lose their connection. */
    dropped: 0,
  };

  async function create(body: unknown): Promise<Answer> {
    const { data: order, error } = Order.safeParse(body);
    if (error) return [422, { detail: error.issues }];
    const objection = objectionTo(order);
    if (objection) return [400, { code: "SANDBOX::INVALID_PARAMETER", message: objection }];
    const snapshot = snapshots.all.get(order.snapshotId ?? "");
    if (order.snapshotId && snapshot?.state !== "Ready") return snapshot ? conflict("NOT_READY") : noSnapshot;
    const uri = order.image?.uri ?? `opensandbox-snapshots:${order.snapshotId}`;
    const image = snapshot?.image ?? images[uri];
    if (!image) return [500, { code: "DOCKER::SANDBOX_IMAGE_PULL_FAILED", message: `Failed to pull ${uri}` }];
    order.env = { ...snapshot?.order.env, ...order.env };
    order.metadata = { ...snapshot?.order.metadata, ...order.metadata };

    const container = await startContainer(image, order.env, viewOf(services, order.networkPolicy, mode));
    const sandbox: Sandbox = { id: randomUUID(), order, state: "Running", container };
    sandboxes.set(sandbox.id, sandbox);
    if (trouble.failedCreates-- > 0) return [500, { code: "DOCKER::SANDBOX_START_FAILED", message: "Port is taken" }];
    return [202, describe(sandbox)];
  }

  function list(query: URLSearchParams): Answer {
    const wanted = [...new URLSearchParams(query.get("metadata") ?? "")];
    const all = [...sandboxes.values()].filter(({ order }) =>
      wanted.every(([key, value]) => order.metadata[key] === value),
    );
    return pageOf(all.map(describe), query);
  }

  function show(id: string): Answer {
    const sandbox = sandboxes.get(id);
    return sandbox ? [200, describe(sandbox)] : notFound;
  }

  async function remove(id: string): Promise<Answer> {
    const sandbox = sandboxes.get(id);
    sandboxes.delete(id);
    await sandbox?.container.remove();
    return sandbox ? [204] : notFound;
  }

  async function manage(request: IncomingMessage, { pathname, searchParams }: URL): Promise<Answer> {
    if (request.headers["open-sandbox-api-key"] !== apiKey) return [401, { code: "INVALID_API_KEY", message: "No." }];
    const route = `${request.method} ${pathname}`;
    if (route === "POST /v1/sandboxes") return create(await json(request));
    if (route === "GET /v1/sandboxes") return list(searchParams);
    const [, method, id] = /^(GET|DELETE) \/v1\/sandboxes\/([\w-]+)$/.exec(route) ?? [];
    if (id) return method === "GET" ? show(id) : remove(id);
    if (route.includes("/snapshots")) return manageSnapshots(request, route, searchParams);
    throw new Error(`The stand-in OpenSandbox has no route ${route}`);
  }

  async function manageSnapshots(request: IncomingMessage, route: string, query: URLSearchParams): Promise<Answer> {
    if (!hasSnapshots) return [501, { code: "SNAPSHOT::NOT_IMPLEMENTED", message: "This runtime has no snapshots." }];
    if (route === "GET /v1/snapshots") return snapshots.list(query);
    const [, method, id] = /^(GET|DELETE) \/v1\/snapshots\/([\w-]+)$/.exec(route) ?? [];
    if (id) return method === "GET" ? snapshots.show(id) : snapshots.remove(id);
    const source = sandboxes.get(/^POST \/v1\/sandboxes\/([\w-]+)\/snapshots$/.exec(route)?.[1] ?? "");
    return source ? snapshots.take(source, ((await json(request)) as { name: string }).name) : notFound;
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    if (trouble.dropped-- > 0) return void request.destroy();
    const [, id, path] = /^\/v1\/sandboxes\/([\w-]+)\/proxy\/44772(\/.*)$/.exec(request.url ?? "") ?? [];
    if (!id || !path) return reply(response, ...(await manage(request, new URL(request.url ?? "", "http://server"))));
    const sandbox = sandboxes.get(id);
    if (sandbox?.state === "Terminated") return reply(response, ...notRunning);
    return sandbox ? proxy(sandbox.container, path, request, response) : reply(response, ...notFound);
  }

  const server = createServer((request, response) => {
    // Unless the client gave up, this is a fault in the test, and vitest reports it.
    serve(request, response).catch((error) => (error.code === "ECONNRESET" ? undefined : Promise.reject(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey,
    sandboxes,
    snapshots,
    /** What sandboxes created from now on have on their network. */
    services,
    trouble,
    /** Every sandbox's container exits, and stays listed. */
    async crash() {
      for (const sandbox of sandboxes.values()) {
        sandbox.state = "Terminated";
        await sandbox.container.remove();
      }
    },
    async close() {
      await Promise.all([...sandboxes.keys()].map(remove));
      await Promise.all([...snapshots.all.values()].map(snapshots.prune));
      server.close().closeAllConnections();
    },
  };
}

function describe({ id, order, state }: Sandbox) {
  const { image, entrypoint, metadata } = order;
  return { id, image, entrypoint, metadata, status: { state }, createdAt: new Date().toISOString() };
}
