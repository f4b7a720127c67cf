import { connect, type Socket } from "node:net";
import { pipeline } from "node:stream";

/** Joins each connection to a port on the host's loopback. */
export function relayTo(port: number): (socket: Socket) => void {
  return (socket) => {
    const upstream = connect({ host: "127.0.0.1", port, allowHalfOpen: true, noDelay: true });
    // A failure closes both ends, which is how each of them learns of it.
    pipeline(socket, upstream, () => {});
    pipeline(upstream, socket, () => {});
  };
}
