import { z } from "zod";
import { Fault } from "../core/problem.ts";

const HttpError = z.object({ status: z.number() });
const GraphqlError = z.object({ errors: z.array(z.object({ type: z.string().optional() })) });

export function statusOf(error: unknown): number | undefined {
  return HttpError.safeParse(error).data?.status;
}

export function graphqlTypeOf(error: unknown): string | undefined {
  return GraphqlError.safeParse(error).data?.errors[0]?.type;
}

/** Undefined where GitHub answers with one of these statuses. */
export async function unless<T>(statuses: number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statuses.includes(statusOf(error) ?? 0)) return undefined;
    throw error;
  }
}

/** Tells a refusal, which will be the same next time, from an outage. Rate limits never get here. */
export function asRefusal(error: unknown): Fault | undefined {
  if (!(error instanceof Error)) return undefined;
  const kind = statusOf(error) ?? graphqlTypeOf(error);
  if (kind === 403 || kind === "FORBIDDEN") return new Fault("github_forbidden", error.message);
  if (kind === 410 || kind === 422 || kind === "UNPROCESSABLE") return new Fault("github_refused", error.message);
  return undefined;
}
