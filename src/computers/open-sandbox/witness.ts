import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { isAllowed, proxyPort } from "../egress.ts";
import { exchange } from "./execd.ts";

// The sandbox's network policy decides what gets out, but tells nobody what it refused. So a small HTTP proxy runs
// inside, as the agent, and writes down the hosts that the policy would refuse. Going round it gains nothing.

export const witnessPath = `${exchange}/witness.cjs`;
export const refusalsPath = `${exchange}/refusals.txt`;

/** Starts the witness unless it is there, since a halt ends it too. */
export const ensureWitness = `
{ : <> /dev/tcp/127.0.0.1/${proxyPort}; } 2> /dev/null ||
  read -r < <(exec env -i PATH="$PATH" setsid node ${witnessPath} < /dev/null 2> /dev/null)`;

interface WitnessSettings {
  port: number;
  allowedHosts: readonly string[];
  record: string;
}

export function witnessSource(allowedHosts: readonly string[]): string {
  const settings: WitnessSettings = { port: proxyPort, allowedHosts, record: refusalsPath };
  return `(${witness})(${JSON.stringify(settings)}, ${isAllowed}, require)`;
}

/** It travels as source text, so it can use nothing from outside its own body. */
function witness(
  { port, allowedHosts, record }: WitnessSettings,
  allows: typeof isAllowed,
  load: NodeJS.Require,
): void {
  const fs: typeof import("node:fs") = load("node:fs");
  const http: typeof import("node:http") = load("node:http");
  const net: typeof import("node:net") = load("node:net");
  const { pipeline }: typeof import("node:stream") = load("node:stream");
  const refused = new Set<string>();

  // Agents tidy up with `pkill node`.
  process.title = "proxy";

  const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
    const url = admit(request.url ?? "", request.socket);
    if (!url) return;
    const upstream = http.request(url, { method: request.method, headers: request.headers }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {});
    });
    response.once("close", () => upstream.destroy());
    request.pipe(upstream).on("error", () => response.destroy());
  });
  server.on("connect", tunnel).listen(port, "127.0.0.1", () => console.log("listening"));

  function tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on("error", () => socket.destroy());
    const url = admit(`http://${request.url}`, socket);
    if (!url) return;
    const upstream = net.connect({ host: url.hostname, port: Number(url.port || 80), allowHalfOpen: true });
    socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    socket.unshift(head);
    pipeline(socket, upstream, () => {});
    pipeline(upstream, socket, () => {});
  }

  function admit(address: string, socket: Duplex): URL | undefined {
    const url = address.startsWith("http://") && URL.canParse(address) ? new URL(address) : undefined;
    if (url && allows(url.hostname, allowedHosts)) return url;
    if (url) note(url.hostname);
    const reason = `Factory refused ${url?.hostname ?? address}: it is not an allowed host.`;
    socket.end(`HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n${reason}\n`);
    return undefined;
  }

  function note(host: string): void {
    if (!refused.has(host)) fs.appendFileSync(record, `${host}\n`);
    refused.add(host);
  }
}
