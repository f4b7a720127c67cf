import { z } from "zod";

/** From least to most. */
export const efforts = ["minimal", "low", "medium", "high", "xhigh"] as const;

export const Effort = z.enum(efforts);
export type Effort = z.infer<typeof Effort>;

/** Claude has no effort below low. */
export function claudeEffort(effort: string): string {
  return effort === "minimal" ? "low" : effort;
}
