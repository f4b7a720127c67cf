import { z } from "zod";
import { places } from "../computers/computer.ts";
import { branchOf } from "../core/address.ts";
import { attemptOf, resultOf, taskOf } from "../core/lookup.ts";
import type { Recipe } from "../core/recipe.ts";
import { DeliveryResult } from "../core/result.ts";
import type { Attempt, Steer, Target } from "../core/state.ts";
import { steersFor } from "../core/steers.ts";
import { lineageOf } from "../core/tree.ts";
import { withoutHidden } from "../text/hidden.ts";
import { render } from "../text/render.ts";
import { contextOf, textOf } from "./context.ts";

/** The file in `prompts/`. Its version is recorded with each attempt, so a change of meaning gets a new one. */
export const promptName = "deliver-v1";

/** Strict structured output allows no optional field. */
export const resultSchema: Record<string, unknown> = z.toJSONSchema(DeliveryResult.required());

export const earlierPatchPath = `${places.packet}/earlier.patch`;

/** What the work tree holds when the agent first sees it. */
export type Footing = "clean" | "earlier work" | "conflicts";

/** What the host found out or fetched for an attempt. */
export interface Provisions {
  recipe?: Recipe;
  /** Set if the work so far has broken setup. */
  setupLog?: string;
  supplies?: { files?: Packet["files"]; guidance?: string }[];
  attachments?: { url: string; picture?: { extension: string; bytes: Uint8Array } }[];
}

export interface Packet {
  prompt: string;
  /** By their paths in the computer. */
  files: Record<string, string | Uint8Array>;
  /** The files that the model sees with the prompt. */
  images: string[];
}

export function buildPacket(target: Target, attempt: Attempt, footing: Footing, provisions: Provisions = {}): Packet {
  const { recipe = { setup: [], checks: [] }, setupLog = null, attachments = [], supplies = [] } = provisions;
  const images = attachments.flatMap(({ url, picture }, index) =>
    picture ? [{ url, path: `${places.packet}/images/${index + 1}.${picture.extension}`, bytes: picture.bytes }] : [],
  );
  const earlier = attempt.after ? attemptOf(target, attempt.after) : undefined;
  const prompt = render({
    template: promptName,
    values: {
      repository: target.place.repository,
      branch: branchOf(target.place.number),
      packet: places.packet,
      ...contextOf(target, taskOf(target, attempt.task)),
      steers: steersFor(target, attempt).map(visibleSteer),
      guidance: guidanceFor(target, attempt),
      sections: supplies.flatMap(({ guidance }) => guidance || []),
      images,
      missingImages: attachments.filter(({ picture }) => !picture),
      recipe,
      setupLog,
      newline: "\n",
      footing,
      earlierPatchPath,
      earlier: resultOf(earlier) ?? null,
    },
  });
  return {
    prompt,
    files: {
      ...Object.assign({}, ...supplies.map(({ files }) => files)),
      [`${places.packet}/prompt.md`]: prompt,
      [`${places.packet}/result.schema.json`]: JSON.stringify(resultSchema, null, 2),
      ...Object.fromEntries(images.map(({ path, bytes }) => [path, bytes])),
    },
    images: images.map(({ path }) => path),
  };
}

export function visibleSteer(steer: Steer): Steer {
  return { ...steer, text: withoutHidden(steer.text) };
}

/** The prompt's issues, comments and steers, the task's own first. Each has its REST path under the repository's. */
export function sourcesOf(target: Target, attempt: Attempt): { path: string; text: string }[] {
  const [own = [], ...parents] = lineageOf(target, taskOf(target, attempt.task).issue).map((number) => {
    const { body, comments } = textOf(target, number);
    const written = comments.map(({ id, body: text }) => ({ path: `/issues/comments/${id}`, text }));
    return [{ path: `/issues/${number}`, text: body }, ...written];
  });
  const steers = steersFor(target, attempt).map(visibleSteer);
  return [...own, ...steers.map(({ id, text }) => ({ path: `/issues/comments/${id}`, text })), ...parents.flat()];
}

/** The repository's own additions to the prompt. */
function guidanceFor(target: Target, attempt: Attempt): string[] {
  const { prompts = {} } = target.settings;
  const kind = taskOf(target, attempt.task).followUp ? "follow-up" : "task";
  return [prompts.all, prompts[kind]].filter((text) => text !== undefined);
}
