import { BlockList, isIPv6, Socket } from "node:net";
import { realServer } from "./open-sandbox/real-server.ts";

// Loaded before every test file. fetch, http, tls and ioredis all connect through this one method.

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

/** Undefined for a unix socket, or for Node's default of localhost. */
function hostOf(args: unknown[]): string | undefined {
  // Node's own callers pass their arguments as one array.
  const [first, second] = args.flat();
  if (typeof first !== "object") return typeof second === "string" ? second : undefined;
  const { host, path } = first as { host?: string; path?: string };
  return path ? undefined : host;
}

/** The one other host that a test may call is an OpenSandbox server that it was given. */
const givenHost = realServer && new URL(realServer.url).hostname;

function isLoopback(host: string): boolean {
  return host === "localhost" || loopback.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
  apply(connect, socket, args) {
    const host = hostOf(args);
    if (host && host !== givenHost && !isLoopback(host))
      throw new Error(`Tests may connect only to loopback, not to ${host}`);
    return Reflect.apply(connect, socket, args);
  },
});
