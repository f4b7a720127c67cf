import { z } from "zod";
import { type Address, issueOfBranch } from "../core/address.ts";

/** The little that Factory reads of any webhook. The rest comes from a snapshot. */
export const Payload = z.object({
  action: z.string().optional(),
  sender: z.object({ login: z.string() }).nullish(),
  installation: z.object({ id: z.int() }).optional(),
  repository: z.object({ id: z.int(), node_id: z.string() }).optional(),
  issue: z
    .object({
      number: z.int(),
      state: z.string().optional(),
      updated_at: z.string().transform(Date.parse),
      labels: z.array(z.object({ name: z.string() })).default([]),
      pull_request: z.unknown().optional(),
    })
    .optional(),
  comment: z
    .object({ node_id: z.string(), body: z.string(), user: z.object({ type: z.string() }).nullish() })
    .optional(),
  pull_request: z.object({ head: z.object({ ref: z.string() }) }).optional(),
  ref: z.string().optional(),
});
export type Payload = z.infer<typeof Payload>;

/** The issue or pull request that a webhook is about. For one of Factory's branches, it is the branch's issue. */
export function addressOf({ installation, repository, issue, pull_request, ref }: Payload): Address | undefined {
  const branch = pull_request?.head.ref ?? ref?.replace("refs/heads/", "");
  const number = branch ? issueOfBranch(branch) : issue?.number;
  if (!installation || !repository || !number) return undefined;
  return { installationId: installation.id, repositoryId: repository.id, repositoryNodeId: repository.node_id, number };
}
