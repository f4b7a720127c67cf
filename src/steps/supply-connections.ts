import type { Services } from "./services.ts";
import type { Outset, Supply } from "./supplies.ts";

export async function supplyConnections(_services: Services, _outset: Outset): Promise<Supply> {
  return {};
}
