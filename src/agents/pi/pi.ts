import { randomUUID } from "node:crypto";
import { fileTypeFromBuffer } from "file-type";
import type { Computer, Process } from "../../computers/computer.ts";
import { Fault } from "../../core/problem.ts";
import type { Agent, AgentEvent, Brief, Conversation, Past } from "../agent.ts";
import { ghEnvironment } from "../gh.ts";
import { command, piEnvironment } from "./config.ts";
import { readLine } from "./protocol.ts";
import { Session } from "./session.ts";

export const pi: Agent = { name: "pi", sessions: ".pi/agent/sessions", start, resume, attach };

/** The gateway takes no larger request. */
const maxImageBytes: number = 32 * 1024 * 1024;

async function start(computer: Computer, brief: Brief): Promise<Conversation> {
  const session = randomUUID();
  const server = await launch(computer, brief, session);
  const images = await Promise.all((brief.images ?? []).map((path) => readImage(computer, path)));
  await openTurn(server, prompt(brief.prompt, images.flat()), brief.signal);
  return attach(computer, { ...brief, session, said: [] });
}

async function resume(computer: Computer, brief: Brief, session: string): Promise<Conversation> {
  await launch(computer, brief, session);
  return attach(computer, { ...brief, session, said: [] });
}

function attach(computer: Computer, past: Past): Conversation {
  const server = computer.attach("agent");
  const session = new Session(past.said);
  return {
    session: past.session,
    say: (message) => session.say(message, (text) => server.send(prompt(text))),
    events: events(server, session, past.signal),
  };
}

/** Pi goes on with the session of this id, or begins it. */
function launch(computer: Computer, brief: Brief, session: string): Promise<Process> {
  return computer.start("agent", command, {
    FACTORY_SESSION: session,
    ...piEnvironment(computer.gatewayUrl, brief),
    ...ghEnvironment(computer.gatewayUrl, brief),
  });
}

/** It joins the running turn if there is one. Pi decides, so no race with the turn's end is left to us. */
function prompt(message: string, images: object[] = []): string {
  return JSON.stringify({ type: "prompt", message, images, streamingBehavior: "steer" });
}

/** Pi's protocol takes an image's bytes, and no path. */
async function readImage(computer: Computer, path: string): Promise<object[]> {
  const bytes = await computer.read(path, maxImageBytes);
  const kind = bytes && (await fileTypeFromBuffer(bytes));
  return bytes && kind ? [{ type: "image", mimeType: kind.mime, data: Buffer.from(bytes).toString("base64") }] : [];
}

/** Waits until Pi has taken the first prompt, so that no steer can get ahead of it. */
async function openTurn(server: Process, first: string, signal: AbortSignal): Promise<void> {
  // A send fails if Pi has already ended, and then its output tells why.
  const sendError = await server.send(first).catch((error: unknown) => error);
  for await (const { text } of server.lines(0, signal)) {
    const line = readLine(text);
    if (line?.type === "missing") throw new Fault("agent_missing", "There is no pi on the PATH.");
    if (line?.type !== "response") continue;
    if (line.error) throw new Fault("agent_error", line.error);
    return;
  }
  signal.throwIfAborted();
  throw new Fault("agent_died", await server.errors(), { cause: sendError });
}

async function* events(server: Process, session: Session, signal: AbortSignal): AsyncGenerator<AgentEvent> {
  for await (const { text } of server.lines(0, signal)) yield* session.read(readLine(text));
  if (!signal.aborted) yield { type: "failed", problem: { code: "agent_died", detail: await server.errors() } };
}
