import { z } from "zod";
import type { Address } from "../core/address.ts";
import { Sighting } from "../github/sighting.ts";

const Check = z.object({ head_sha: z.string(), app: z.object({ id: z.int() }).nullish() });

/** The little that Factory reads of any webhook. The rest comes from a snapshot. */
const Payload = z.object({
  action: z.string().default(""),
  sender: z.object({ login: z.string() }).nullish(),
  installation: z.object({ id: z.int() }).optional(),
  repository: z.object({ id: z.int(), node_id: z.string(), default_branch: z.string().optional() }).optional(),
  issue: Sighting.optional(),
  parent_issue: Sighting.optional(),
  sub_issue: Sighting.optional(),
  blocked_issue: Sighting.optional(),
  comment: z
    .object({ node_id: z.string(), body: z.string(), user: z.object({ type: z.string() }).nullish() })
    .optional(),
  pull_request: z.object({ number: z.int(), head: z.object({ ref: z.string() }) }).optional(),
  ref: z.string().optional(),
  review: z.object({ state: z.string(), user: z.object({ login: z.string() }).nullish() }).optional(),
  sha: z.string().optional(),
  context: z.string().optional(),
  state: z.string().optional(),
  check_run: Check.extend({ name: z.string().default(""), conclusion: z.string().nullish() }).optional(),
  check_suite: Check.optional(),
});
type Payload = z.infer<typeof Payload>;

export type News = Payload & { from: Omit<Address, "number"> };

/** Undefined for a webhook that is about no repository, or that echoes what Factory did itself. */
export function readNews(body: unknown, botLogin: string): News | undefined {
  const payload = Payload.parse(body);
  const { installation, repository, sender } = payload;
  // CI's results can name whoever pushed as their sender.
  const isResult = (payload.check_run && payload.action === "completed") || payload.context;
  if (!installation || !repository || (sender?.login === botLogin && !isResult)) return undefined;
  const from = { installationId: installation.id, repositoryId: repository.id, repositoryNodeId: repository.node_id };
  return { ...payload, from };
}

/** A link sends one webhook for each end, from that end's repository. To block another changes nothing in an issue. */
export function issueOf({ action, issue, parent_issue, sub_issue, blocked_issue }: News): Sighting | undefined {
  if (action.startsWith("sub_issue_")) return parent_issue;
  if (action.startsWith("parent_issue_")) return sub_issue;
  return action.startsWith("blocked_by_") ? blocked_issue : issue;
}
