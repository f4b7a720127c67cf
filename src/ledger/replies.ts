import type { ChainableCommander } from "ioredis";

/** Runs a transaction. ioredis returns a command's error in its place, and this throws it. */
export async function repliesTo<T extends unknown[]>(transaction: ChainableCommander): Promise<T> {
  const replies = (await transaction.exec()) ?? [];
  return replies.map(([error, reply]) => {
    if (error) throw error;
    return reply;
  }) as T;
}
