import type { Problem } from "../core/problem.ts";
import type { Target } from "../core/state.ts";
import type { Services } from "./services.ts";
import type { Layer } from "./stack.ts";

/** Why this commit may not be pushed yet, if it may not. */
export async function guard(_services: Services, _target: Target, _layer: Layer): Promise<Problem | undefined> {
  return undefined;
}
