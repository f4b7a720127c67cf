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
  FACTORY_OTHER_IMAGES?: string[];
}

/** What a repository's computers start from. An image's programs run as root, so only the admin's will do. */
export function chooseImage(choices: Choices, { image }: Settings): string {
  const { OPEN_SANDBOX_URL, FACTORY_IMAGE, FACTORY_OTHER_IMAGES = [] } = choices;
  if (!image) return FACTORY_IMAGE;
  if (!OPEN_SANDBOX_URL) throw new Fault("image_needs_open_sandbox", image);
  const allowed = [FACTORY_IMAGE, ...FACTORY_OTHER_IMAGES];
  if (allowed.includes(image)) return image;
  throw new Fault("image_not_allowed", `Asked for: ${image}\nAllowed: ${allowed.join(", ")}`);
}
