import { Agent } from "node:http";
import { isIP, type LookupFunction, type Socket } from "node:net";
import { type PrepareRequestFunctionOpts, type PrepareRequestFunctionResult, RequestError, Server } from "proxy-chain";
import { type EgressRule, isAllowed } from "./egress-rule.ts";

export interface EgressPolicy {
  allowedHosts: readonly string[];
  rule: EgressRule;
  onRefusal(host: string): Promise<void>;
}

/** An HTTP proxy for one computer. It listens nowhere: hand it each connection. */
export function egressProxy(policy: EgressPolicy): (socket: Socket) => void {
  const proxy = new Server({ prepareRequestFunction: (request) => admit(policy, request) });
  return (socket) => proxy.server.emit("connection", socket);
}

async function admit(
  { allowedHosts, rule, onRefusal }: EgressPolicy,
  { hostname, port }: PrepareRequestFunctionOpts,
): Promise<PrepareRequestFunctionResult> {
  async function refuse(host: string, reason: string): Promise<never> {
    await onRefusal(host);
    throw new RequestError(`Factory refused ${host}: ${reason}.`, 403);
  }

  // The name is checked before it is resolved, as a lookup alone can carry data out.
  if (!isAllowed(hostname, allowedHosts)) return refuse(hostname, "it is not an allowed host");
  if (!rule.ports.includes(port)) return refuse(`${hostname}:${port}`, `only ports ${rule.ports.join(", ")} are open`);
  const addresses = await rule.resolve(hostname);
  if (!addresses.every(rule.permits)) return refuse(hostname, "its address is not public");

  // An agent of its own, as the global one could reuse a connection that was never checked.
  return { dnsLookup: answerWith(addresses) as PrepareRequestFunctionResult["dnsLookup"], httpAgent: new Agent() };
}

/** Has the proxy dial the addresses that were checked, whatever the name resolves to by now. */
function answerWith(addresses: readonly string[]): LookupFunction {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_host, { all }, callback) => {
    // Node expects a lookup to answer later, and fails to report a dialling error if it does not.
    setImmediate(callback, null, all ? answers : (answers[0]?.address ?? ""), answers[0]?.family);
  };
}
