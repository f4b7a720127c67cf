import { z } from "zod";
import { Fault } from "../core/problem.ts";

const HttpError = z.object({ status: z.number() });
const GraphqlError = z.object({ errors: z.array(z.object({ type: z.string().optional() })) });
const Complaints = z.object({
  errors: z.array(z.object({ message: z.string(), extensions: z.object({ code: z.string().optional() }).optional() })),
});

/** A REST answer's status, or a GraphQL error's type. */
type Status = number | string;

export function statusOf(error: unknown): Status | undefined {
  return HttpError.safeParse(error).data?.status ?? GraphqlError.safeParse(error).data?.errors[0]?.type;
}

/** Undefined where GitHub answers with one of these statuses. */
export async function unless<T>(statuses: Status[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statuses.includes(statusOf(error) ?? 0)) return undefined;
    throw error;
  }
}

/** Tells a refusal, which will be the same next time, from an outage. Rate limits never get here. */
export function asRefusal(error: unknown, triedBefore: boolean): Fault | undefined {
  if (!(error instanceof Error)) return undefined;
  const status = statusOf(error) ?? 0;
  if ([403, "FORBIDDEN"].includes(status)) return new Fault("github_forbidden", error.message);
  // What was just made can be missing for a moment.
  const refusals = [410, 422, "UNPROCESSABLE", ...(triedBefore ? [404, "NOT_FOUND"] : [])];
  return refusals.includes(status) ? new Fault("github_refused", error.message) : undefined;
}

export function isArchived(error: Error): boolean {
  return statusOf(error) === 403 && /was archived/i.test(error.message);
}

export function refusesDrafts(error: unknown): boolean {
  return statusOf(error) === 422 && /draft pull requests are not supported/i.test(String(error));
}

export function saysPullExists(error: unknown): boolean {
  return statusOf(error) === 422 && /pull request already exists/i.test(String(error));
}

/** What a GraphQL answer says about fields that the server's schema lacks. */
export function missingFields(answer: unknown): string[] {
  const errors = Complaints.safeParse(answer).data?.errors ?? [];
  return errors.filter(({ extensions }) => extensions?.code === "undefinedField").map(({ message }) => message);
}
