import { z } from "zod";

/** GitHub refuses a push that holds a larger file. */
export const mostFileMb = 100;

const Pattern = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^[^#\r\n][^\r\n]*$/, "must be one pattern as in .gitignore, such as /deploy/ or *.tf")
  .refine((pattern) => !/^!?\.\.?\//.test(pattern), "must start with / for the repository's root, not with a dot");

const Approval = z.strictObject({
  paths: z
    .array(Pattern)
    .max(100)
    .default([])
    .describe("Patterns as in .gitignore, besides workflows, actions, CODEOWNERS and Factory's own settings."),
  outsiders: z
    .boolean()
    .default(true)
    .describe("Whether work on an issue that a non-writer wrote waits, where the repository has workflows."),
  fileMb: z.int().min(1).max(mostFileMb).default(50).describe("A file of more MiB than this waits."),
});

export const guardSettings = {
  approval: Approval.prefault({}).describe("Which changes wait for a writer's `/factory approve` before the push."),
};
