import { z } from "zod";

export const cacheVariables = {
  FACTORY_CACHED_REPOSITORIES: z.coerce.number("must be a number").int().min(1).default(100),
};
