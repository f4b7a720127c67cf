import { ADDRCONFIG } from "node:dns";
import { lookup } from "node:dns/promises";
import { BlockList, isIPv6 } from "node:net";

/** Where an allowed host may be reached. */
export interface EgressRule {
  ports: readonly number[];
  resolve(host: string): Promise<string>;
  permits(address: string): boolean;
}

export const publicWeb: EgressRule = { ports: [80, 443], resolve, permits: isPublic };

/** Private, loopback, link-local, shared, multicast and reserved ranges. These match IPv4-mapped addresses too. */
const specialRanges = blockList([
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "224.0.0.0/3",
  // Teredo and 6to4 wrap an IPv4 address, which could be any of the above.
  "2001::/32",
  "2002::/16",
]);
const globalIPv6 = blockList(["2000::/3"]);

function isPublic(address: string): boolean {
  if (!isIPv6(address)) return !specialRanges.check(address, "ipv4");
  return globalIPv6.check(address, "ipv6") && !specialRanges.check(address, "ipv6");
}

async function resolve(host: string): Promise<string> {
  const { address } = await lookup(host, { hints: ADDRCONFIG, order: "ipv4first" });
  return address;
}

function blockList(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [network = "", prefix] = range.split("/");
    list.addSubnet(network, Number(prefix), isIPv6(network) ? "ipv6" : "ipv4");
  }
  return list;
}
