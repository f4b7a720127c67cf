import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { streamSSE } from "hono/streaming";
import { z } from "zod";
import { MessagesBody, streamMessage } from "./messages.ts";
import { promptOf, RequestBody, textOf } from "./request.ts";
import { streamResponse } from "./response.ts";
import { Script } from "./script.ts";
import { apiError, type Step } from "./steps.ts";

interface ModelRequest {
  /** All input text and tool outputs. */
  text: string;
  body: RequestBody;
  headers: Record<string, string>;
  /** When it arrived, by `performance.now()`. */
  at: number;
}

/** How a provider wants to be called. */
interface Entrance {
  /** What its base URL has after the host. A query in it must come with every request. */
  base: string;
  /** The header that carries the key. Null for a server that has no key, and refuses one. */
  header: string | null;
}

const wrongKey: object = apiError("Incorrect API key provided.", "invalid_api_key");

export async function startModel(
  entrance: Entrance = { base: "/v1", header: "authorization" },
): Promise<ScriptedModel> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return new ScriptedModel(server, entrance);
}

/** A Responses API and a Messages API that play scripts, one for each conversation. */
export class ScriptedModel {
  readonly url: string;
  /** What comes before `/v1/messages`. */
  readonly origin: string;
  readonly key: string = `sk-scripted-${randomBytes(18).toString("hex")}`;
  readonly requests: ModelRequest[] = [];
  /** The body of each search of the web. */
  readonly searches: unknown[] = [];
  /** The requests for which there was no script, or no step left. */
  readonly unscripted: ModelRequest[] = [];

  readonly #server: Server;
  readonly #keyHeader: string | null;
  readonly #arrivals = new EventEmitter().setMaxListeners(0);
  readonly #queued: Script[] = [];
  readonly #matched: Array<{ match: string | RegExp; script: Script }> = [];
  readonly #playing = new Map<string, Script>();
  #otherwise: (prompt: string) => readonly Step[] = () => [];

  constructor(server: Server, { base, header }: Entrance) {
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
    this.#keyHeader = header;
    const { origin, pathname, search } = new URL(this.url);
    this.origin = origin;
    const app = new Hono().post(`${pathname}/responses`, (context) =>
      new URL(context.req.url).search === search ? this.#respond(context) : context.notFound(),
    );
    app.post("/v1/messages", (context) => this.#message(context));
    app.post(`${pathname}/alpha/search`, (context) => this.#search(context));
    this.#server = server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  }

  /** Queues the script of one more conversation. */
  script(...steps: Step[]): void {
    this.#queued.push(new Script(steps));
  }

  /** The script of the next conversation whose prompt matches. It goes before the queue. */
  scriptFor(match: string | RegExp, ...steps: Step[]): void {
    this.#matched.push({ match, script: new Script(steps) });
  }

  /** Writes the script of every conversation that has no other. */
  otherwise(steps: (prompt: string) => readonly Step[]): void {
    this.#otherwise = steps;
  }

  /** Counts from 1. */
  request(n: number): ModelRequest {
    const request = this.requests[n - 1];
    if (!request) throw new Error(`There is no request ${n}: the model has had ${this.requests.length}.`);
    return request;
  }

  /** Resolves with the nth request, once it has arrived. */
  async asked(n: number): Promise<ModelRequest> {
    while (this.requests.length < n) await once(this.#arrivals, "request");
    return this.request(n);
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  async #respond(context: Context): Promise<Response> {
    if (!this.#admits(context.req.header())) return context.json(wrongKey, 401);
    return this.#play(context, RequestBody, streamResponse);
  }

  async #message(context: Context): Promise<Response> {
    const headers = context.req.header();
    if (headers.authorization || headers["x-api-key"] !== this.key) return context.json(wrongKey, 401);
    if (!headers["anthropic-version"]) return context.json(apiError("anthropic-version: header is required"), 400);
    return this.#play(context, MessagesBody, streamMessage);
  }

  async #play(context: Context, Body: z.ZodType<RequestBody>, streamCue: typeof streamResponse): Promise<Response> {
    const at = performance.now();
    const headers = context.req.header();
    const { data: body, error } = Body.safeParse(await context.req.json().catch(() => undefined));
    if (error) return context.json(apiError(z.prettifyError(error), "invalid_value"), 400);

    const request = { text: textOf(body), body, headers, at };
    this.requests.push(request);
    this.#arrivals.emit("request");

    const cue = this.#scriptOf(request).next(JSON.stringify(body.input));
    if (!cue) {
      this.unscripted.push(request);
      return context.json(apiError("The scripted model has no step for this request.", "unscripted"), 400);
    }
    if (cue.reply.kind !== "refusal") return streamSSE(context, (stream) => streamCue(stream, body, cue));
    for (const pause of cue.pauses) await pause();
    return Response.json(cue.reply.body, { status: cue.reply.status, headers: cue.reply.headers });
  }

  async #search(context: Context): Promise<Response> {
    if (!this.#admits(context.req.header())) return context.json(wrongKey, 401);
    this.searches.push(await context.req.json());
    return context.json({ output: "The scripted web has no pages.", encrypted_output: null });
  }

  #admits(headers: Record<string, string>): boolean {
    if (this.#keyHeader === "authorization") return headers.authorization === `Bearer ${this.key}`;
    return !headers.authorization && (this.#keyHeader === null || headers[this.#keyHeader] === this.key);
  }

  #scriptOf({ headers, body }: ModelRequest): Script {
    const thread = headers["thread-id"] ?? headers["x-claude-code-session-id"] ?? String(body.prompt_cache_key ?? "");
    const script = this.#playing.get(thread) ?? this.#take(promptOf(body));
    this.#playing.set(thread, script);
    return script;
  }

  #take(prompt: string): Script {
    const index = this.#matched.findIndex(({ match }) => matches(prompt, match));
    const [matched] = index < 0 ? [] : this.#matched.splice(index, 1);
    return matched?.script ?? this.#queued.shift() ?? new Script(this.#otherwise(prompt));
  }
}

function matches(prompt: string, match: string | RegExp): boolean {
  return typeof match === "string" ? prompt.includes(match) : prompt.search(match) >= 0;
}
