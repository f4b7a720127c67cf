import { z } from "zod";
import { places } from "../computers/computer.ts";
import { branchOf } from "../core/address.ts";
import { attemptOf, resultOf, taskOf } from "../core/lookup.ts";
import { DeliveryResult } from "../core/result.ts";
import type { Attempt, Target } from "../core/state.ts";
import { steersFor } from "../core/steers.ts";
import { render } from "../text/render.ts";
import { contextOf } from "./context.ts";

/** The file in `prompts/`. Its version is recorded with each attempt, so a change of meaning gets a new one. */
export const promptName = "deliver-v1";

/** Strict structured output allows no optional field. */
export const resultSchema: Record<string, unknown> = z.toJSONSchema(DeliveryResult.required());

export const earlierPatchPath = `${places.packet}/earlier.patch`;

/** What the work tree holds when the agent first sees it. */
export type Footing = "clean" | "earlier work" | "conflicts";

export interface Packet {
  prompt: string;
  /** By their paths in the computer. */
  files: Record<string, string>;
}

export function buildPacket(target: Target, attempt: Attempt, footing: Footing): Packet {
  const earlier = attempt.after ? attemptOf(target, attempt.after) : undefined;
  const prompt = render({
    template: promptName,
    values: {
      repository: target.place.repository,
      branch: branchOf(target.place.number),
      packet: places.packet,
      ...contextOf(target, taskOf(target, attempt.task)),
      steers: steersFor(target, attempt),
      guidance: guidanceFor(target, attempt),
      footing,
      earlierPatchPath,
      earlier: resultOf(earlier) ?? null,
    },
  });
  return {
    prompt,
    files: {
      [`${places.packet}/prompt.md`]: prompt,
      [`${places.packet}/result.schema.json`]: JSON.stringify(resultSchema, null, 2),
    },
  };
}

/** The repository's own additions to the prompt. */
function guidanceFor(target: Target, attempt: Attempt): string[] {
  const { prompts = {} } = target.settings;
  const kind = taskOf(target, attempt.task).followUp ? "follow-up" : "task";
  return [prompts.all, prompts[kind]].filter((text) => text !== undefined);
}
