import type { Artifacts } from "../artifacts/artifacts.ts";
import type { Computer } from "../computers/computer.ts";
import type { Rescue } from "../core/kept.ts";
import { Fault } from "../core/problem.ts";
import { collect } from "./collect.ts";
import type { Services } from "./services.ts";
import { once } from "./shelf.ts";

export const rescuedName = "rescued.patch";
const recordName = "rescue.json";

/** Stores the diff of a computer that no job will collect, and records how that went, so that it is tried once. */
export function rescue(artifacts: Artifacts, computer: Computer, base: string): Promise<Rescue & { base: string }> {
  return once(artifacts, computer.name, recordName, async () => {
    await computer.halt();
    try {
      const { patch, strays } = await collect(computer, base);
      if (patch.length > 0) await artifacts.save(computer.name, rescuedName, patch);
      if (strays) await artifacts.save(computer.name, "rescued-submodules.patch", strays.patch);
      return { base, empty: patch.length === 0 && !strays };
    } catch (error) {
      if (error instanceof Fault) return { base, problem: { code: error.problem.code } };
      throw error;
    } finally {
      await computer.halt();
    }
  });
}

/** Stores the diff of a computer that its attempt went on without, since it may be newer than the last checkpoint. */
export async function keepSuperseded(
  { artifacts, log, worker }: Pick<Services, "artifacts" | "log" | "worker">,
  computer: Computer,
  base: string,
): Promise<void> {
  await computer.halt();
  try {
    const { patch, strays } = await collect(computer, base);
    if (patch.length > 0) await artifacts.save(computer.name, `superseded-${worker}.patch`, patch);
    if (strays) await artifacts.save(computer.name, `superseded-${worker}-submodules.patch`, strays.patch);
  } catch (err) {
    if (!(err instanceof Fault)) throw err;
    log.warn({ err, name: computer.name }, "Could not store the diff of a computer that its attempt went on without");
  }
}

export async function readRescue(artifacts: Artifacts, name: string): Promise<Rescue | undefined> {
  const stored = await artifacts.load(name, recordName);
  return stored && JSON.parse(new TextDecoder().decode(stored));
}
