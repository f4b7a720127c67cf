import { type Computer, type Process, places } from "../../computers/computer.ts";
import { Fault } from "../../core/problem.ts";
import type { Agent, AgentEvent, Brief, Conversation, Message, Past } from "../agent.ts";
import { ghEnvironment, wrapGh } from "../gh.ts";
import { codexConfig, tokenVariable } from "./config.ts";
import { readLine } from "./protocol.ts";
import { Thread } from "./thread.ts";

export const codex: Agent = { name: "codex", sessions: ".codex/sessions", start, resume, attach };

const handshake: readonly object[] = [
  { id: "initialize", method: "initialize", params: { clientInfo: { name: "factory", version: "1" } } },
  { method: "initialized" },
];

// One command configures and starts Codex, since each call to a computer is a round trip.
const command: string = `
command -v codex > /dev/null || { echo '{"method":"missing"}'; exit 127; }
${wrapGh}
mkdir -p "$CODEX_HOME" && printf %s "$FACTORY_CODEX_CONFIG" > "$CODEX_HOME/config.toml" &&
exec codex app-server --strict-config`;

async function start(computer: Computer, brief: Brief): Promise<Conversation> {
  // No `cwd`: with one, Codex trusts the repository and obeys its .codex/config.toml. It starts in the workspace anyway.
  const session = await launch(computer, brief, { method: "thread/start", params: {} });
  const past = { ...brief, session, said: [] };
  await computer.attach("agent").send(turnOf(past, { id: "factory:prompt", text: brief.prompt }, brief.images));
  return attach(computer, past);
}

async function resume(computer: Computer, brief: Brief, session: string): Promise<Conversation> {
  await launch(computer, brief, { method: "thread/resume", params: { threadId: session, excludeTurns: true } });
  return attach(computer, { ...brief, session, said: [] });
}

function attach(computer: Computer, past: Past): Conversation {
  const server = computer.attach("agent");
  const thread = new Thread(past.said);
  return {
    session: past.session,
    say: (message) => thread.inbox.post(message, () => server.send(turnOf(past, message))),
    events: events(server, thread, past.signal),
  };
}

/** `turn/start` joins the running turn if there is one. Codex decides, so no race with the turn's end is left to us. */
function turnOf({ session, resultSchema }: Past, { id, text }: Message, images: string[] = []): string {
  const params = {
    threadId: session,
    clientUserMessageId: id,
    input: [{ type: "text", text }, ...images.map((path) => ({ type: "localImage", path }))],
    outputSchema: resultSchema,
  };
  return JSON.stringify({ id: `say:${id}`, method: "turn/start", params });
}

/** Gives the id of the thread that the request opens. */
async function launch(computer: Computer, brief: Brief, request: object): Promise<string> {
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
  // A send fails if Codex has already ended, and then its output tells why.
  const sendError = await sendAll(server, [...handshake, { id: "thread", ...request }]).catch(
    (error: unknown) => error,
  );
  for await (const line of server.lines(0, brief.signal)) {
    const message = readLine(line.text);
    if (message?.method === "opened") return message.threadId;
    if (message?.method === "missing") throw new Fault("agent_missing", "There is no codex on the PATH.");
    if (message?.method === "rejected") throw new Fault("agent_error", message.reason);
  }
  brief.signal.throwIfAborted();
  throw new Fault("agent_died", await server.errors(), { cause: sendError });
}

/** In one write, which is one round trip. */
function sendAll(server: Process, messages: object[]): Promise<void> {
  return server.send(messages.map((message) => JSON.stringify(message)).join("\n"));
}

async function* events(server: Process, thread: Thread, signal: AbortSignal): AsyncGenerator<AgentEvent> {
  for await (const line of server.lines(0, signal)) yield* thread.read(readLine(line.text));
  if (!signal.aborted) yield { type: "failed", problem: { code: "agent_died", detail: await server.errors() } };
}
