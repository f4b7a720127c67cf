import { z } from "zod";

export const connectionVariables = { FACTORY_CONNECTIONS: z.string().optional() };
