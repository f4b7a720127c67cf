import { type Computer, type Process, places } from "../../computers/computer.ts";
import { Fault } from "../../core/problem.ts";
import type { Agent, AgentEvent, Brief, Conversation, Message } from "../agent.ts";
import { ghEnvironment, wrapGh } from "../gh.ts";
import { codexConfig, tokenVariable } from "./config.ts";
import { readLine } from "./protocol.ts";
import { Thread } from "./thread.ts";

export const codex: Agent = { name: "codex", start };

// No `cwd`: with one, Codex trusts the repository and obeys its .codex/config.toml. It starts in the workspace anyway.
const handshake: readonly object[] = [
  { id: "initialize", method: "initialize", params: { clientInfo: { name: "factory", version: "1" } } },
  { method: "initialized" },
  { id: "thread", method: "thread/start", params: {} },
];

// One command configures and starts Codex, since each call to a computer is a round trip.
const command: string = `
command -v codex > /dev/null || { echo '{"method":"missing"}'; exit 127; }
${wrapGh}
mkdir -p "$CODEX_HOME" && printf %s "$FACTORY_CODEX_CONFIG" > "$CODEX_HOME/config.toml" &&
exec codex app-server --strict-config`;

async function start(computer: Computer, brief: Brief): Promise<Conversation> {
  const server = await computer.start("agent", command, {
    CODEX_HOME: `${places.home}/.codex`,
    FACTORY_CODEX_CONFIG: codexConfig({
      baseUrl: `${computer.gatewayUrl}/v1`,
      model: brief.model,
      effort: brief.effort,
      webSearch: brief.webSearch,
    }),
    [tokenVariable]: brief.token,
    ...ghEnvironment(computer.gatewayUrl, brief),
  });
  const { threadId, offset } = await openThread(server, brief.signal);
  const thread = new Thread();

  // `turn/start` joins the running turn if there is one. Codex decides, so no race with the turn's end is left to us.
  function send({ id, text }: Message, images: string[] = []): Promise<void> {
    const params = {
      threadId,
      clientUserMessageId: id,
      input: [{ type: "text", text }, ...images.map((path) => ({ type: "localImage", path }))],
      outputSchema: brief.resultSchema,
    };
    return server.send(JSON.stringify({ id: `say:${id}`, method: "turn/start", params }));
  }

  await send({ id: "factory:prompt", text: brief.prompt }, brief.images);
  return { say: (message) => thread.inbox.post(message, send), events: events(server, offset, thread, brief.signal) };
}

async function openThread(server: Process, signal: AbortSignal): Promise<{ threadId: string; offset: number }> {
  // A send fails if Codex has already ended, and then its output tells why.
  const sendError = await sendHandshake(server).catch((error: unknown) => error);
  for await (const line of server.lines(0, signal)) {
    const message = readLine(line.text);
    if (message?.method === "thread/started") return { threadId: message.params.thread.id, offset: line.next };
    if (message?.method === "missing") throw new Fault("agent_missing", "There is no codex on the PATH.");
    if (message?.method === "rejected") throw new Fault("agent_error", message.reason);
  }
  signal.throwIfAborted();
  throw new Fault("agent_died", await server.errors(), { cause: sendError });
}

async function sendHandshake(server: Process): Promise<void> {
  for (const message of handshake) await server.send(JSON.stringify(message));
}

async function* events(
  server: Process,
  offset: number,
  thread: Thread,
  signal: AbortSignal,
): AsyncGenerator<AgentEvent> {
  for await (const line of server.lines(offset, signal)) yield* thread.read(readLine(line.text));
  if (!signal.aborted) yield { type: "failed", problem: { code: "agent_died", detail: await server.errors() } };
}
