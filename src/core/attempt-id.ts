import type { Target } from "./state.ts";

/**
 * It also names the attempt's computer and its folder of artifacts. The stream's birth is part of it, so that a
 * stream begun after the loss of Redis reuses neither.
 */
export function attemptId(target: Target, count: number, agent: string): string {
  return `${target.id}-${target.foundAt.toString(36)}-${count}-${agent}`;
}

export function readAttemptId(id: string): { target: string; repositoryId: string } | undefined {
  const [, target, repositoryId] = /^((\d+)-\d+)-[a-z\d]+-\d+-[a-z]+$/.exec(id) ?? [];
  return target && repositoryId ? { target, repositoryId } : undefined;
}
