import { z } from "zod";

export const metricsVariables = {
  FACTORY_METRICS_HOST: z.string().default("127.0.0.1"),
  FACTORY_METRICS_PORT: z.coerce.number("must be a number").int().min(0).max(65_535).optional(),
};
