import { z } from "zod";

/** It is published on GitHub, and a target's path is added to it. */
const Address = z
  .url({ protocol: /^https?$/, error: "must be an http:// or https:// address", abort: true })
  .transform((text) => new URL(text))
  .refine((url) => url.href === url.origin + url.pathname, "must have no user name, password, query or fragment")
  .transform(({ href }) => href.replace(/\/+$/, ""));

export const dashboardVariables = {
  FACTORY_DASHBOARD: z.stringbool("must be true or false").default(true),
  FACTORY_DASHBOARD_HOST: z.string().default("127.0.0.1"),
  FACTORY_DASHBOARD_PORT: z.coerce.number("must be a number").int().min(0).max(65_535).optional(),
  FACTORY_DASHBOARD_URL: Address.optional(),
  FACTORY_DASHBOARD_PASSWORD: z.string().min(12, "must have at least 12 characters").optional(),
};
