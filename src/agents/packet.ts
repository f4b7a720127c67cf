import { places } from "../computers/computer.ts";
import { branchOf } from "../core/address.ts";
import { probeOf } from "../core/inquiry/inquiry.ts";
import { attemptOf, resultOf, taskOf } from "../core/lookup.ts";
import type { Recipe } from "../core/recipe.ts";
import type { Attempt, Steer, Target } from "../core/state.ts";
import { steersFor } from "../core/steers.ts";
import { lineageOf } from "../core/tree.ts";
import { withoutHidden } from "../text/hidden.ts";
import { render } from "../text/render.ts";
import { deliveryForm, type Form, probeForm } from "./answer.ts";
import { contextOf, textOf } from "./context.ts";
import { inquiryOf, probeContextOf, subjectOf } from "./inquiry-context.ts";

export const earlierPatchPath = `${places.packet}/earlier.patch`;

/** What the work tree holds when the agent first sees it. */
export type Footing = "clean" | "earlier work" | "conflicts";

/** What the host found out or fetched for an attempt. */
interface Provisions {
  recipe?: Recipe;
  /** Set if the work so far has broken setup. */
  setupLog?: string;
  supplies?: { files?: Packet["files"]; guidance?: string }[];
  attachments?: { url: string; picture?: { extension: string; bytes: Uint8Array } }[];
}

interface Packet {
  prompt: string;
  /** By their paths in the computer. */
  files: Record<string, string | Uint8Array>;
  /** The files that the model sees with the prompt. */
  images: string[];
}

export function formOf(target: Target, attempt: Attempt): Form {
  return probeOf(target, attempt) ? probeForm : deliveryForm;
}

export function buildPacket(target: Target, attempt: Attempt, footing: Footing, provisions: Provisions = {}): Packet {
  const { recipe = { setup: [], checks: [] }, setupLog = null, attachments = [], supplies = [] } = provisions;
  const images = attachments.flatMap(({ url, picture }, index) =>
    picture ? [{ url, path: `${places.packet}/images/${index + 1}.${picture.extension}`, bytes: picture.bytes }] : [],
  );
  const earlier = attempt.after ? attemptOf(target, attempt.after) : undefined;
  const [task, probe, form] = [taskOf(target, attempt.task), probeOf(target, attempt), formOf(target, attempt)];
  const prompt = render({
    template: form.prompt,
    values: {
      repository: target.place.repository,
      branch: branchOf(target.place.number),
      packet: places.packet,
      ...(probe ? probeContextOf(target, task, probe, attempt.agent) : contextOf(target, task)),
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
      [`${places.packet}/result.schema.json`]: JSON.stringify(form.schema, null, 2),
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
  const probe = probeOf(target, attempt);
  const inquiry = probe && inquiryOf(target, probe);
  const issues = inquiry
    ? [subjectOf(inquiry)]
    : lineageOf(target, taskOf(target, attempt.task).issue).map((number) => textOf(target, number));
  const [own = [], ...parents] = issues.map(({ number, body, comments }) => {
    const written = comments.map(({ id, body: text }) => ({ path: `/issues/comments/${id}`, text }));
    return [{ path: `/issues/${number}`, text: body }, ...written];
  });
  const asked = inquiry ? [{ id: inquiry.comment, text: withoutHidden(inquiry.question) }] : [];
  const orders = [...asked, ...steersFor(target, attempt).map(visibleSteer)];
  return [...own, ...orders.map(({ id, text }) => ({ path: `/issues/comments/${id}`, text })), ...parents.flat()];
}

/** The repository's own additions to the prompt. */
function guidanceFor(target: Target, attempt: Attempt): string[] {
  const { prompts = {} } = target.settings;
  const kind = taskOf(target, attempt.task).followUp ? "follow-up" : "task";
  return [prompts.all, probeOf(target, attempt) ? undefined : prompts[kind]].filter((text) => text !== undefined);
}
