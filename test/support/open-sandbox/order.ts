import { z } from "zod";

const Action = z.enum(["allow", "deny"]);

/** The body of a request to create a sandbox. What it does not match is a 422. */
export const Order = z
  .object({
    image: z.object({ uri: z.string() }).optional(),
    snapshotId: z.string().optional(),
    entrypoint: z.array(z.string()).min(1),
    timeout: z.int().min(60).optional(),
    // The real server ignores a memory limit that it cannot parse, and the sandbox then has none.
    resourceLimits: z.object({ cpu: z.string().regex(/^\d+m?$/), memory: z.string().regex(/^\d+[KMG]i$/) }).partial(),
    env: z.record(z.string(), z.string()).default({}),
    metadata: z.record(z.string(), z.string()).default({}),
    networkPolicy: z
      .object({ defaultAction: Action, egress: z.array(z.object({ action: Action, target: z.string().min(1) })) })
      .optional(),
  })
  .refine(({ image, snapshotId }) => !image !== !snapshotId, "Exactly one of image or snapshotId must be provided.");
export type Order = z.infer<typeof Order>;

const label = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
const maxTimeout = 86_400;

/** Why the server would answer 400. */
export function objectionTo({ metadata, timeout = 0 }: Order): string | undefined {
  const bad = Object.entries(metadata).find(([key, value]) => !label.test(key) || (value && !label.test(value)));
  if (bad) return `Metadata '${bad.join("=")}' is not a valid label.`;
  return timeout > maxTimeout ? `Sandbox timeout ${timeout}s exceeds configured maximum of ${maxTimeout}s.` : undefined;
}
