import { z } from "zod";
import { Fault } from "../core/problem.ts";
import type { Settings } from "../core/settings.ts";

export const imageVariables = {
  FACTORY_OTHER_IMAGES: z
    .string()
    .transform((text) => text.split(/\s*,\s*/).filter(Boolean))
    .default([]),
};

interface Choices {
  OPEN_SANDBOX_URL?: string | undefined;
  FACTORY_IMAGE: string;
  FACTORY_CLAUDE_IMAGE?: string | undefined;
  FACTORY_PI_IMAGE?: string | undefined;
  FACTORY_OTHER_IMAGES?: string[];
}

/** The admin's image for an agent, if there is one. */
export function imageOf(choices: Choices, agent: string): string | undefined {
  return { codex: choices.FACTORY_IMAGE, claude: choices.FACTORY_CLAUDE_IMAGE, pi: choices.FACTORY_PI_IMAGE }[agent];
}

/** What a repository's computers start from. An image's programs run as root, so only the admin's will do. */
export function chooseImage(choices: Choices, { image }: Settings, agent: string = "codex"): string {
  const { OPEN_SANDBOX_URL, FACTORY_IMAGE, FACTORY_OTHER_IMAGES = [] } = choices;
  if (!image) return imageOf(choices, agent) ?? FACTORY_IMAGE;
  if (!OPEN_SANDBOX_URL) throw new Fault("image_needs_open_sandbox", image);
  const allowed = [FACTORY_IMAGE, ...FACTORY_OTHER_IMAGES];
  if (allowed.includes(image)) return image;
  throw new Fault("image_not_allowed", `Asked for: ${image}\nAllowed: ${allowed.join(", ")}`);
}
