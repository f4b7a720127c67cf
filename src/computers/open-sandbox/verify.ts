import { Fault } from "../../core/problem.ts";
import type { Execd } from "./execd.ts";
import { claim } from "./furnish.ts";
import type { Server } from "./server.ts";

/** If this process dies meanwhile, the server removes the trial sandboxes after this long. */
const seconds = 120;

/** A policy drops packets in silence, so it shows only as a wait. */
const patienceMs = { allowed: 5000, denied: 1000 };

const unreached = 93;

/** Prints the address that it connected to. */
const knockScript = `node -e '
  const { HOST, PORT, PATIENCE } = process.env;
  const socket = require("net").connect({ host: HOST, port: Number(PORT), timeout: Number(PATIENCE) });
  const end = (code, text) => { console.log(text); process.exit(code); };
  socket.on("connect", () => end(0, socket.remoteAddress));
  socket.on("error", (error) => end(${unreached}, error.message));
  socket.on("timeout", () => end(${unreached}, "no answer"));
'`;

/** Tries the gateway from a sandbox that may reach it, and from one that may reach nothing. */
export async function verify(server: Server, gatewayUrl: string, metadata: Record<string, string>): Promise<void> {
  const { hostname, port, protocol } = new URL(gatewayUrl);
  const made: string[] = [];

  async function trial(targets: string[]): Promise<Execd> {
    const sandbox = await server.create({ metadata, targets, seconds });
    made.push(sandbox.id);
    const execd = server.execd(sandbox);
    await execd.ready();
    await claim(execd, []);
    return execd;
  }

  async function knock(execd: Execd, host: string, patience: number): Promise<{ reached: boolean; said: string }> {
    const env = { HOST: host, PORT: port || (protocol === "https:" ? "443" : "80"), PATIENCE: `${patience}` };
    const { code, stdout, stderr } = await execd.asAgent(knockScript, { env });
    if (code !== 0 && code !== unreached) throw new Fault("sandbox_image_unfit", `Node does not run: ${stderr}`);
    return { reached: code === 0, said: stdout.trim() };
  }

  await server.find(metadata);
  const trials = [trial([hostname]), trial([])] as const;
  try {
    const [ordinary, closed] = await Promise.all(trials);
    const { reached, said } = await knock(ordinary, hostname, patienceMs.allowed);
    if (!reached) throw new Fault("sandbox_gateway_unreachable", `${gatewayUrl}: ${said}`);
    // By its address, since a server that filters only names would otherwise pass.
    const leak = await knock(closed, said, patienceMs.denied);
    if (leak.reached) throw new Fault("egress_not_enforced", `It reached the gateway at ${said}.`);
  } finally {
    await Promise.allSettled(trials);
    await Promise.allSettled(made.map((id) => server.remove(id)));
  }
}
