import { z } from "zod";

const days = "must be a whole number of days, or 0 for never";

export const archiveVariables = {
  FACTORY_ARCHIVE_DAYS: z.coerce.number(days).int(days).min(0, days).default(30),
};
