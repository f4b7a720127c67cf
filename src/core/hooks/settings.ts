import { z } from "zod";

export const hookEvents = ["pull-request:ready", "task:landed", "run:paused", "run:failed"] as const;
export type HookEvent = (typeof hookEvents)[number];

const id = z
  .string()
  .regex(/^[a-z][\w-]{0,39}$/i, "must be up to 40 letters, digits, - or _, and begin with a letter")
  .optional()
  .describe("Names the action, so that later ones can use `{{ steps.<id>.output }}`.");

const text = z.string().trim().min(1).max(20_000);

const Action = z
  .strictObject({
    id,
    agent: text.optional().describe("A prompt for the agent. Its changes are checked, and land with no footer."),
    comment: text.optional().describe("A comment on the pull request, or on the issue while there is none."),
    command: z
      .array(z.coerce.string().max(20_000), "must be a list of words, as in [gh, pr, edit, --add-label, ready]")
      .min(1)
      .max(40)
      .optional()
      .describe("One `gh` call, word by word."),
  })
  .refine(
    ({ agent, comment, command }) => [agent, comment, command].filter(Boolean).length === 1,
    "must have exactly one of agent, comment and command",
  );
export type Action = z.infer<typeof Action>;

const actions = z.array(Action).max(20).optional();

export const Hooks = z.strictObject({
  "pull-request:ready": actions.describe("When the pull request leaves draft."),
  "task:landed": actions.describe("When an issue's commit is on the branch."),
  "run:paused": actions.describe("When nothing can go on until a person or a blocker does."),
  "run:failed": actions.describe("When a task, the gate or a hook stops and needs a writer."),
});
export type Hooks = z.infer<typeof Hooks>;
