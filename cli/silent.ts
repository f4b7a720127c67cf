import { type Logger, pino } from "pino";

/** A command reports for itself. */
export const silent: Logger = pino({ level: "silent" });
