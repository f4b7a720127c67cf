import { createServer, type IncomingMessage, request as open, type ServerResponse, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { isAllowed } from "../egress.ts";
import type { EgressRule } from "./egress-rule.ts";
import { relay } from "./relay.ts";

interface EgressPolicy {
  allowedHosts: readonly string[];
  rule: EgressRule;
  onRefusal(host: string): Promise<void>;
}

class Refusal extends Error {}

/** An HTTP proxy for one computer. It listens nowhere: hand it each connection. */
export function egressProxy(policy: EgressPolicy): (socket: Socket) => void {
  const server = createServer((request, response) => {
    forward(policy, request, response).catch((error) => turnAway(request.socket, error));
  });
  server.on("connect", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    tunnel(policy, request, socket, head).catch((error) => turnAway(socket, error));
  });
  return (socket) => server.emit("connection", socket);
}

async function tunnel(policy: EgressPolicy, request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
  const { host, port } = await admit(policy, new URL(`http://${request.url}`));
  socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
  socket.unshift(head);
  relay(socket, host, port);
}

async function forward(policy: EgressPolicy, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = new URL(request.url ?? "");
  if (url.protocol !== "http:") throw new Refusal(`Use CONNECT for ${url.protocol} addresses.`);
  const upstream = open({
    ...(await admit(policy, url)),
    method: request.method,
    path: url.pathname + url.search,
    // The server could serve other sites too, and must be asked for the one that was allowed.
    headers: { ...request.headers, host: url.host },
    agent: false,
  });
  response.once("close", () => upstream.destroy());
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    request.pipe(upstream).on("response", resolve).on("error", reject);
  });
  pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {});
}

/** Where to dial. It is an address, so the name cannot resolve to something else once it has been checked. */
async function admit(policy: EgressPolicy, url: URL): Promise<{ host: string; port: number }> {
  const { allowedHosts, rule, onRefusal } = policy;
  const name = url.hostname;
  const port = Number(url.port || 80);

  async function refuse(host: string, reason: string): Promise<never> {
    await onRefusal(host);
    throw new Refusal(`Factory refused ${host}: ${reason}.`);
  }

  // The name is checked before it is resolved, as a lookup alone can carry data out.
  if (!isAllowed(name, allowedHosts)) return refuse(name, "it is not an allowed host");
  if (!rule.ports.includes(port)) return refuse(`${name}:${port}`, `only ports ${rule.ports.join(", ")} are open`);
  const address = await rule.resolve(name);
  if (!rule.permits(address)) return refuse(name, "its address is not public");
  return { host: address, port };
}

function turnAway(socket: Duplex, error: unknown): void {
  const [status, text] = error instanceof Refusal ? [403, error.message] : [502, "Factory could not reach that host."];
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${text}\n`, () =>
    socket.destroy(),
  );
}
