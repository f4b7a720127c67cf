import { z } from "zod";

export const ConnectionName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, "must be up to 40 lower-case letters, digits and -, such as prod-aws");

const Access = z.enum(["read", "write"]);
export type Access = z.infer<typeof Access>;

export const connectionSettings = {
  connections: z
    .record(ConnectionName, Access, 'must be lower-case names, each written as "jira: read" or "jira: write"')
    .default({})
    .describe("The connected systems that delivery tasks use, from those that the admin allows: read or write."),
};
