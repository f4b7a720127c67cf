import { hash } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, request, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Container } from "./container.ts";

/** The server's proxy to a sandbox's execd, and execd's check of its token. */
export async function proxy(container: Container, path: string, incoming: IncomingMessage, outgoing: ServerResponse) {
  const expected = container.env.EXECD_ACCESS_TOKEN;
  const given = `sha256:${hash("sha256", `${incoming.headers["x-execd-access-token"]}`)}`;
  if (incoming.headers["open-sandbox-api-key"]) throw new Error("The server's key was sent towards a sandbox");
  if (expected && given !== expected && path !== "/ping") {
    return reply(outgoing, 401, { error: "Unauthorized: invalid or missing header X-EXECD-ACCESS-TOKEN" });
  }

  let body: Buffer | string = await buffer(incoming);
  // Only the agent's commands are ever asked after or interrupted.
  let uid = path.startsWith("/command") ? 1000 : 0;
  if (incoming.method === "POST" && path === "/command") {
    const command = JSON.parse(body.toString());
    uid = command.uid ?? 0;
    if (uid !== 0 && command.gid === undefined) throw new Error("A uid with no gid would run in root's group");
    body = JSON.stringify({ ...command, envs: { ...container.env, ...command.envs } });
  }

  const { range, "content-type": type } = incoming.headers;
  const headers = { ...(range && { range }), ...(type && { "content-type": type }) };
  const upstream = request({ socketPath: container.socketOf(uid), method: incoming.method, path, headers }).end(body);
  try {
    const [answer] = await once(upstream, "response");
    outgoing.writeHead(answer.statusCode, { "content-type": answer.headers["content-type"] ?? "text/plain" });
    // When a sandbox dies, a stream just ends.
    answer.on("error", () => outgoing.end()).pipe(outgoing);
    upstream.on("error", () => {});
  } catch {
    reply(outgoing, 502, { code: "BACKEND_CONNECTION_FAILED", message: "Could not connect to the backend sandbox" });
  }
}

export type Answer = [status: number, body?: unknown];

export function reply(response: ServerResponse, status: number, body?: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
