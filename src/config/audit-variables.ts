import { z } from "zod";

export const auditVariables = {
  FACTORY_AUDIT_REPORT: z.stringbool("must be true or false").default(false),
};
