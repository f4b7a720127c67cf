import type { Redis } from "ioredis";
import { currentLease, LeaseLost } from "./lease.ts";

const script = `
if redis.call("GET", KEYS[1]) ~= ARGV[1] then return 0 end
redis.call(ARGV[2], KEYS[2], unpack(ARGV, 3))
return 1`;

/** Writes a key, in one step with the check that the job is still this worker's. Outside a job it just writes. */
export async function fenced(redis: Redis, verb: string, key: string, ...values: (string | number)[]): Promise<void> {
  const lease = currentLease();
  if (!lease) await redis.call(verb, key, ...values);
  else if (!(await redis.eval(script, 2, lease.key, key, lease.token, verb, ...values))) throw new LeaseLost();
}
