import { connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";

/** Joins a connection from a computer to an address that the host can reach. */
export function relay(socket: Duplex, host: string, port: number): void {
  const upstream = connect({ host, port, allowHalfOpen: true, noDelay: true });
  // A failure closes both ends, which is how each of them learns of it.
  pipeline(socket, upstream, () => {});
  pipeline(upstream, socket, () => {});
}
