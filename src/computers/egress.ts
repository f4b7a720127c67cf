/** Where a computer's HTTP proxy listens: above the ephemeral range, and far from the ports that projects choose. */
export const proxyPort = 61081;

/** `*.example.org` matches every name under `example.org`, but not that name itself. */
export function isAllowed(host: string, allowedHosts: readonly string[]): boolean {
  return allowedHosts
    .map((pattern) => pattern.toLowerCase())
    .some((pattern) => (pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern));
}

export const maxRefusals = 100;

/** The longest host name, with a port. */
export const maxRefusalLength = 259;

/** The hosts in a record that has one on each line. */
export function parseRefusals(record: string): string[] {
  const hosts = record.split("\n").map((line) => line.slice(0, maxRefusalLength));
  return [...new Set(hosts.filter(Boolean))].slice(0, maxRefusals);
}
