import { isIP } from "node:net";

/** How the server's `egress.mode` is set. Its default, `dns`, filters names and lets any address through. */
export type EgressMode = "dns+nft" | "dns";

interface Policy {
  defaultAction: "allow" | "deny";
  egress: { action: "allow" | "deny"; target: string }[];
}

/** Something on the stand-in's network. A sandbox that gets through to it reaches that port of our loopback. */
export interface Service {
  host: string;
  port: number;
}

/** What a sandbox under this policy finds: the names that resolve, and the addresses that answer. */
export function viewOf(services: readonly Service[], policy: Policy | undefined, mode: EgressMode) {
  const hosts = [...new Set(services.map(({ host }) => host))];
  const addressOf = (host: string) => (isIP(host) ? host : `127.0.9.${hosts.indexOf(host) + 1}`);
  const allowed = hosts.filter((host) => permits(policy, host));
  return {
    hostsFile: ["127.0.0.1 localhost", ...allowed.map((host) => `${addressOf(host)} ${host}`), ""].join("\n"),
    doors: services
      .filter(({ host }) => mode === "dns" || allowed.includes(host))
      .map(({ host, port }) => ({ address: addressOf(host), port })),
  };
}

export type View = ReturnType<typeof viewOf>;

function permits(policy: Policy | undefined, host: string): boolean {
  const rule = policy?.egress.find(({ target }) =>
    target.startsWith("*.") ? host.endsWith(target.slice(1)) : host === target,
  );
  return (rule?.action ?? policy?.defaultAction) !== "deny";
}
