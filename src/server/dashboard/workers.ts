import type { Config } from "../../config/config.ts";
import type { Page, Sources } from "./sources.ts";

export async function workersPage(config: Config, { fleet, board }: Sources): Promise<Page> {
  const [workers, targets] = await Promise.all([fleet.workers(), board.all()]);
  const online = workers.filter(({ state }) => state !== "offline");
  const busy = sum(online.map((worker) => worker.busy));
  const values = {
    workers,
    online: online.length,
    busy,
    // One that is leaving takes nothing new.
    capacity: sum(online.map((worker) => (worker.state === "working" ? worker.capacity : worker.busy))),
    queued: Math.max(0, sum(targets.map(({ live }) => live)) - busy),
    computers: config.FACTORY_COMPUTERS,
  };
  return { template: "workers", values };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
