import type { Service } from "./computer-settings.ts";
import { type Root, toolsOf } from "./recipe.ts";
import type { Settings } from "./settings.ts";

/** What a repository's commands find in a computer, besides the checkout. */
export interface Outfit {
  env: Record<string, string>;
  services: Service[];
  /** Programs to fetch if the computer lacks them, each with the npm package that holds it. */
  tools: Record<string, string>;
}

export function outfitOf({ env, services }: Settings, root: Root): Outfit {
  return { env, services, tools: toolsOf(root) };
}
