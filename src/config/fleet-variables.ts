import { hostname } from "node:os";
import { z } from "zod";

export const fleetVariables = {
  FACTORY_WORKER_NAME: z
    .string()
    .regex(/^\P{C}{1,64}$/u, "must be one line of up to 64 characters")
    .default(hostname()),
  FACTORY_RETENTION_DAYS: z.coerce.number("must be a number").int().min(0).default(90),
  FACTORY_S3_BUCKET: z
    .string()
    .regex(/^[\w.-]+$/, "must be a bucket's name, with no s3:// and no path")
    .optional(),
  FACTORY_S3_ENDPOINT: z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" }).optional(),
  FACTORY_S3_REGION: z.string().default("us-east-1"),
  FACTORY_S3_ACCESS_KEY_ID: z.string().optional(),
  FACTORY_S3_SECRET_ACCESS_KEY: z.string().optional(),
};
