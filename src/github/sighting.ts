import { hash } from "node:crypto";
import { z } from "zod";
import { fingerprint } from "../core/fingerprint.ts";
import { Glimpse } from "./glimpse.ts";

const Looks = z
  .object({
    node_id: z.string().default(""),
    title: z.string().optional(),
    // `fingerprint` would take longer over a large one than all the rest of its webhook.
    body: z
      .string()
      .transform((text) => hash("sha256", text))
      .nullish(),
    state: z.string().optional(),
    state_reason: z.string().nullish(),
    labels: z.array(z.object({ name: z.string() })).default([]),
    assignees: z.array(z.object({ id: z.int() }).nullable()).nullish(),
    parent_issue_url: z.string().nullish(),
    sub_issues_summary: z.object({ total: z.int() }).nullish(),
    issue_dependencies_summary: z.object({ total_blocked_by: z.int() }).nullish(),
  })
  .transform(({ node_id, ...shown }) => ({
    nodeId: node_id,
    // A webhook can leave out what a list gives as null.
    looks: fingerprint(Object.entries(shown).filter(([, value]) => value !== null && value !== undefined)),
  }));

/** A glimpse, with a fingerprint by which to tell whether a list shows what a webhook has shown already. */
export const Sighting = Glimpse.and(Looks);
export type Sighting = z.infer<typeof Sighting>;
