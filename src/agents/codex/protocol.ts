import { z } from "zod";

// The part of `codex app-server`'s protocol that Factory reads: one JSON object on each line.

export const TurnError = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  /** A name, or an object whose one key is the name. */
  codexErrorInfo: z
    .union([z.string(), z.record(z.string(), z.object({ httpStatusCode: z.int().nullish() }).catch({}))])
    .nullish(),
});
export type TurnError = z.infer<typeof TurnError>;

const Item = z.discriminatedUnion("type", [
  z.object({ type: z.literal("userMessage"), clientId: z.string() }),
  z.object({ type: z.literal("agentMessage"), text: z.string() }),
  z.object({
    type: z.literal("commandExecution"),
    id: z.string(),
    command: z.string(),
    aggregatedOutput: z.string().nullish(),
    exitCode: z.int().nullish(),
  }),
  z.object({ type: z.literal("fileChange"), changes: z.array(z.object({ path: z.string() })) }),
]);
export type Item = z.infer<typeof Item>;

const Turn = z.object({ status: z.string(), error: TurnError.nullish() });
export type Turn = z.infer<typeof Turn>;

const Tokens = z.object({ inputTokens: z.int(), cachedInputTokens: z.int(), outputTokens: z.int() });

const Notification = z.discriminatedUnion("method", [
  z.object({ method: z.literal("item/started"), params: z.object({ item: Item }) }),
  z.object({ method: z.literal("item/completed"), params: z.object({ item: Item }) }),
  z.object({
    method: z.literal("thread/tokenUsage/updated"),
    params: z.object({ tokenUsage: z.object({ total: Tokens }) }),
  }),
  z.object({ method: z.literal("error"), params: z.object({ error: TurnError, willRetry: z.boolean() }) }),
  z.object({ method: z.literal("turn/completed"), params: z.object({ turn: Turn }) }),
  // Not Codex's own: the command that starts it prints this when there is no Codex to start.
  z.object({ method: z.literal("missing") }),
]);

const Rejection = z
  .object({ error: z.object({ message: z.string() }) })
  .transform(({ error }) => ({ method: "rejected" as const, reason: error.message }));

const Opening = z
  .object({ id: z.literal("thread"), result: z.object({ thread: z.object({ id: z.string() }) }) })
  .transform(({ result }) => ({ method: "opened" as const, threadId: result.thread.id }));

const Incoming = z.union([Notification, Rejection, Opening]);
export type Incoming = z.infer<typeof Incoming>;

/** Undefined for every other line, which is a sign of life and no more. */
export function readLine(line: string): Incoming | undefined {
  return parseJson(Incoming, line);
}

export function parseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
