import { z } from "zod";
import type { Octokit } from "./probot.ts";

export function nodes<T extends z.ZodType>(node: T): z.ZodType<z.output<T>[]> {
  return z.object({ nodes: z.array(node) }).transform((connection) => connection.nodes);
}

/** In lots of a hundred, the most that GitHub gives at once. */
export function hundreds<T>(items: T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / 100) }, (_, lot) => items.slice(lot * 100, lot * 100 + 100));
}

const WithGaps = z.object({
  data: z.looseObject({}),
  errors: z.array(z.object({ type: z.enum(["NOT_FOUND", "FORBIDDEN"]), path: z.array(z.unknown()).default([]) })),
});

/** The answer, with a null for what is missing or hidden from the App at a path like `where`. Other errors are thrown. */
export async function askWithGaps(
  octokit: Octokit,
  query: string,
  variables: Record<string, unknown>,
  where: RegExp = /^/,
): Promise<unknown> {
  try {
    return await octokit.graphql(query, variables);
  } catch (error) {
    const partial = WithGaps.safeParse(error).data;
    if (!partial?.errors.every(({ path }) => where.test(path.join(".")))) throw error;
    return partial.data;
  }
}
