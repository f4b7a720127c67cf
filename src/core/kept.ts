import { limits } from "./limits.ts";
import type { Attempt } from "./state.ts";

export interface Found {
  name: string;
  repositoryId: string;
  /** Undefined if no receipt knows of it. */
  attempt: Attempt | undefined;
}

/** The computers to release: all but those of live attempts, and each repository's newest kept ones. */
export function spentComputers(found: Found[], now: number): string[] {
  const keptUntil = ({ attempt }: Found): number => attempt?.keptUntil ?? 0;
  const idle = found.filter(({ attempt }) => !attempt || attempt.ending).sort((a, b) => keptUntil(b) - keptUntil(a));
  return idle
    .filter((computer, index) => {
      const newer = idle.slice(0, index).filter(({ repositoryId }) => repositoryId === computer.repositoryId);
      return keptUntil(computer) <= now || newer.length >= limits.computersKeptPerRepository;
    })
    .map(({ name }) => name);
}
