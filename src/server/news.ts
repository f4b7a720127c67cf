import { z } from "zod";
import { issueOfBranch } from "../core/address.ts";
import type { Hint } from "../steps/hint.ts";

/** The little that Factory reads of any webhook. The rest comes from a snapshot. */
export const Payload = z.object({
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
  pull_request: z.object({ head: z.object({ ref: z.string() }) }).optional(),
  ref: z.string().optional(),
});
export type Payload = z.infer<typeof Payload>;

/** The issue that a webhook is about, if any. */
export function hintOf({ installation, repository, issue, pull_request, ref }: Payload): Hint | undefined {
  const branch = pull_request?.head.ref ?? ref?.replace("refs/heads/", "");
  const number = branch ? issueOfBranch(branch) : issue?.number;
  if (!installation || !repository || !number || issue?.pull_request) return undefined;
  return {
    address: {
      installationId: installation.id,
      repositoryId: repository.id,
      repositoryNodeId: repository.node_id,
      number,
    },
    labels: issue?.state === "open" ? issue.labels.map(({ name }) => name) : [],
  };
}
