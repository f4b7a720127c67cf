import { fileTypeFromBuffer } from "file-type";
import type { Computer, Process } from "../../computers/computer.ts";
import { Fault } from "../../core/problem.ts";
import type { Agent, AgentEvent, Brief, Conversation } from "../agent.ts";
import { ghEnvironment } from "../gh.ts";
import { command, piEnvironment } from "./config.ts";
import { readLine } from "./protocol.ts";
import { Session } from "./session.ts";

export const pi: Agent = { name: "pi", start };

/** The gateway takes no larger request. */
const maxImageBytes: number = 32 * 1024 * 1024;

async function start(computer: Computer, brief: Brief): Promise<Conversation> {
  const server = await computer.start("agent", command, {
    ...piEnvironment(computer.gatewayUrl, brief),
    ...ghEnvironment(computer.gatewayUrl, brief),
  });
  const images = await Promise.all((brief.images ?? []).map((path) => readImage(computer, path)));
  await openTurn(server, prompt(brief.prompt, images.flat()), brief.signal);
  const session = new Session();
  return {
    say: (message) => session.say(message, (text) => server.send(prompt(text))),
    events: events(server, session, brief.signal),
  };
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
