import type { Services } from "./services.ts";
import type { Outset, Supply } from "./supplies.ts";

export async function supplyMemory(_services: Services, _outset: Outset): Promise<Supply> {
  return {};
}
