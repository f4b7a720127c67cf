import { z } from "zod";

const Location = z.object({
  path: z.string().describe("From the top of the repository."),
  from: z.int().describe("The first line, counted from 1."),
  to: z.int().describe("The last line."),
});

const Finding = z.object({
  claim: z.string().describe("One statement, with what shows it, in Markdown."),
  confidence: z
    .enum(["confirmed", "inferred", "uncertain"])
    .describe("confirmed: you read or ran it. inferred: it follows from what you did. uncertain: neither."),
  locations: z.array(Location).optional().describe("The lines that show it. Empty if no file does."),
});

/** The one JSON object that ends an inquiry's attempt. The descriptions are what the model reads. */
export const Report = z.object({
  status: z.enum(["answered", "partial", "blocked"]),
  summary: z.string().describe("The answer, in Markdown. If blocked, what you need."),
  findings: z.array(Finding).describe("The most important first."),
});
export type Report = z.infer<typeof Report>;

/** Strict structured output allows no optional field. */
export const StrictReport = Report.extend({ findings: z.array(Finding.required()) });
