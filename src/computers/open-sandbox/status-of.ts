import { Refusal } from "./connection.ts";

/** The HTTP status with which the server or execd refused a request. Undefined if there was no answer. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Refusal ? error.status : undefined;
}

/** A `catch` handler that answers with `fallback` on one of these statuses, and lets other errors through. */
export function ifStatus<T>(statuses: readonly number[], fallback: T): (error: unknown) => T {
  return (error) => {
    if (statuses.includes(statusOf(error) ?? 0)) return fallback;
    throw error;
  };
}
