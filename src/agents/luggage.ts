import { type Computer, places } from "../computers/computer.ts";
import type { Agent } from "./agent.ts";

const path = "/tmp/factory-sessions.tar";
const maxBytes = 64 * 1024 * 1024;
const timeoutMs = 60_000;

/** An agent's conversations, for another computer. The host never opens them. Undefined if they cannot be had. */
export async function pack(computer: Computer, { sessions }: Agent): Promise<Uint8Array | undefined> {
  const { code } = await computer.run(`tar -cf ${path} -C ${places.home} ${sessions}`, { timeoutMs });
  const luggage = code === 0 ? await computer.read(path, maxBytes + 1) : undefined;
  return luggage && luggage.length <= maxBytes ? luggage : undefined;
}

/** If it fails, the agent finds nothing to resume. */
export async function unpack(computer: Computer, luggage: Uint8Array): Promise<void> {
  await computer.write({ [path]: luggage });
  await computer.run(`tar -xf ${path} -C ${places.home}; rm -f ${path}`, { timeoutMs });
}
