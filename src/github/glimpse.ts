import { z } from "zod";

/** What a webhook or a list shows of an issue. It is enough to tell that one is not worth a snapshot. */
export const Glimpse = z
  .object({
    number: z.int(),
    body: z.string().nullish(),
    html_url: z.string().default(""),
    state: z.string().optional(),
    updated_at: z.string().transform(Date.parse),
    labels: z.array(z.object({ name: z.string() })).default([]),
    assignees: z.array(z.unknown()).nullish(),
    parent_issue_url: z.string().nullish(),
    pull_request: z.unknown().optional(),
  })
  .transform((issue) => ({
    number: issue.number,
    updatedAt: issue.updated_at,
    /** False for a pull request, which REST shows as an issue. */
    open: issue.state === "open" && !issue.pull_request,
    hasParent: Boolean(issue.parent_issue_url),
    body: issue.body ?? "",
    url: issue.html_url,
    labels: issue.labels.map(({ name }) => name),
    assignees: issue.assignees?.length ?? 0,
  }));
export type Glimpse = z.infer<typeof Glimpse>;
