import { unescape as percentDecode } from "node:querystring";
import { credentialHeader, secretsOf } from "../../config/connections.ts";
import type { Relayed } from "../../core/connection.ts";
import { Denial } from "./denial.ts";
import { echoOf } from "./echo.ts";

interface Answer {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

const headersSent: string[] = ["accept", "content-type"];
const headersReturned: string[] = ["content-type", "link", "location", "retry-after"];
const timeoutMs: number = 120_000;

/** What `fetch` unpacks. It hands on any other encoding as it came, where no secret could be seen. */
const unpacked: RegExp = /^(identity|(x-)?gzip|deflate|br|zstd)?$/i;

/** The address of a path under the connection's own. Servers differ in what they decode, so no reading may climb. */
export function addressUnder({ url: base }: Relayed, path: string): URL {
  const [plain = ""] = path.split("?");
  const decoded = percentDecode(percentDecode(plain));
  const url = new URL(base + path);
  if (/(^|\/)\.\.|^\/|[\\\p{Cc}]|%(2e|2f|5c|25)/iu.test(decoded) || !url.href.startsWith(base)) {
    throw new Denial(400, "The path must stay under the connection's address.");
  }
  return url;
}

/** Some frameworks take the method from the query. PHP reads a dot or a space in a name as `_`. */
export function overridesMethod(path: string): boolean {
  return /[?&;] *([_. +]method|\$?(x[-_])?http[-_]?method([-_]override)?)[=[]/i.test(percentDecode(path));
}

/** Makes one call with the credential. It follows no redirect, and takes the credential out of what comes back. */
export async function relay(connection: Relayed, url: URL, request: Request, maxBytes: number): Promise<Answer> {
  const { method } = request;
  const init: RequestInit = {
    method,
    headers: { ...pick(request.headers, headersSent), ...credentialHeader(connection) },
    body: method === "GET" || method === "HEAD" ? undefined : await request.arrayBuffer(),
    redirect: "manual",
    signal: AbortSignal.any([request.signal, AbortSignal.timeout(timeoutMs)]),
  };
  const echo = echoOf(secretsOf(connection));

  function hide(text: string): string {
    return text.replaceAll(echo, "REDACTED");
  }

  try {
    const response = await fetch(url, init);
    const headers = Object.entries(pick(response.headers, headersReturned)).map(([name, text]) => [name, hide(text)]);
    const body = await readAll(response, maxBytes);
    if (!unpacked.test(response.headers.get("content-encoding") ?? "")) {
      throw new Denial(502, `${connection.name} answered in an encoding that the gateway cannot read.`);
    }
    return {
      status: response.status,
      headers: Object.fromEntries(headers),
      body: Buffer.from(hide(body.toString("latin1")), "latin1"),
    };
  } catch (error) {
    throw error instanceof Denial ? error : new Denial(502, `${connection.name} did not answer.`);
  }
}

export function responseOf({ status, headers, body }: Answer): Response {
  return new Response(body.length > 0 ? body : null, { status, headers });
}

function pick(headers: Headers, names: string[]): Record<string, string> {
  return Object.fromEntries([...headers].filter(([name]) => names.includes(name)));
}

async function readAll({ body }: Response, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new Denial(422, `The answer is over ${maxBytes / 2 ** 20} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
