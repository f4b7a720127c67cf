import { z } from "zod";
import { limits } from "./limits.ts";

/** The descriptions are what the model reads. */
const Fields = z.object({
  outcome: z
    .enum(["approved", "changes_requested", "blocked", "partial"])
    .describe(
      "approved: the task is done. partial: some of it is left. changes_requested: your work needs another pass. blocked: a person must act first.",
    ),
  summary: z.string().describe("What you did and why, in Markdown, for the reviewer of the pull request."),
  handoff: z.string().describe("What whoever works on this next needs to know. If blocked, what you need."),
  completion: z.object({
    changed: z.array(z.string()).describe("Each thing that you changed."),
    proof: z.array(z.string()).describe("What you ran or read that shows that it works."),
    remaining: z.array(z.string()).describe("What is left of this task. Empty when it is done."),
  }),
  tooLarge: z.boolean().optional().describe("True only if the task is too large for one attempt, and should be split."),
  replies: z
    .array(z.object({ thread: z.int(), text: z.string() }))
    .optional()
    .describe("Your answer to each review thread that the task shows. Otherwise empty."),
  alignment: z.object({
    verdict: z.enum(["aligned", "uncertain", "drifted"]).describe("Whether the work is what the task asked for."),
    rationale: z.string(),
  }),
});

/** The one JSON object that ends a delivery attempt. */
export const DeliveryResult = Fields.refine(
  (result) => JSON.stringify(result).length <= limits.resultCharacters,
  `It is longer than ${limits.resultCharacters} characters. Say it briefly: your work stays as it is.`,
);
export type DeliveryResult = z.infer<typeof DeliveryResult>;

/** What an agent that is blocked needs to know. */
export function questionOf({ summary, handoff }: DeliveryResult): string {
  return distinct(summary, handoff);
}

/** What an agent that has not finished says is left. */
export function remainderOf({ handoff, completion }: DeliveryResult): string {
  return distinct(handoff, ...completion.remaining);
}

function distinct(...paragraphs: string[]): string {
  return [...new Set(paragraphs.filter(Boolean))].join("\n\n");
}
