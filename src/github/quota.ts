import { LRUCache } from "lru-cache";
import { Gauge } from "prom-client";

type Headers = Readonly<Record<string, string | number | undefined>>;

const resources: readonly string[] = ["core", "graphql"];

/** What each installation had left when GitHub last said. An entry lasts until its window resets. */
const readings = new LRUCache<string, { resource: string; remaining: number }>({ max: 2000, ttl: 3_600_000 });

// The lowest, and not one for each installation, so that the labels are few and name nobody.
const lowest: Gauge<"resource"> = new Gauge({
  name: "factory_github_quota_remaining",
  help: "What is left of GitHub's hourly quota, for the installation that has least.",
  labelNames: ["resource"],
  collect(): void {
    lowest.reset();
    const mostFirst = [...readings.values()].sort((a, b) => b.remaining - a.remaining);
    for (const { resource, remaining } of mostFirst) lowest.set({ resource }, remaining);
  },
});

export function noteQuota(installationId: number, headers: Headers = {}): void {
  const resource = String(headers["x-ratelimit-resource"]);
  const remaining = Number(headers["x-ratelimit-remaining"]);
  const ttl = Number(headers["x-ratelimit-reset"]) * 1000 - Date.now();
  if (!resources.includes(resource) || !(remaining >= 0 && ttl > 0)) return;
  readings.set(`${installationId}/${resource}`, { resource, remaining }, { ttl });
}
