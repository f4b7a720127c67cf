import { createHash, randomBytes, randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import type { Usage } from "../core/usage.ts";

/** What the holder of an attempt's gateway token may do. */
export interface Grant {
  target: string;
  attempt: string;
  model: string;
  /** Unset, the agent chooses. */
  effort?: string;
  /** Input tokens, cached ones included, plus output tokens. */
  tokenBudget: number;
}

/** The tokens that one request to the model may need. */
export interface Demand {
  input: number;
  output: number;
}

export interface Reservation {
  /** The output that the budget has room for: at most what was asked. */
  output: number;
  /** Frees the reservation and charges the usage. Only the first call counts. */
  settle(usage: Usage): Promise<void>;
}

export const streamsPerGrant: number = 4;
/** The Responses API takes no lower cap on output. */
export const leastOutput: number = 16;
/** A reservation whose gateway died frees itself after this long. */
const reservationMs: number = 15 * 60 * 1000;
const usageMs: number = 7 * 24 * 60 * 60 * 1000;

// A reservation is a member "id:tokens" of a sorted set, scored by when it lapses.
const reserveScript: string = `
local usage, reservations = KEYS[1], KEYS[2]
local id, budget, input, output = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local now = redis.call("TIME")[1] * 1000

local used = redis.call("HMGET", usage, "input", "output")
local room = budget - (used[1] or 0) - (used[2] or 0) - input
if room < ${leastOutput} then return "spent" end

redis.call("ZREMRANGEBYSCORE", reservations, "-inf", now)
local open = redis.call("ZRANGE", reservations, 0, -1)
for _, member in ipairs(open) do room = room - string.match(member, "%d+$") end
if #open >= ${streamsPerGrant} or room < ${leastOutput} then return "busy" end

output = math.min(output, room)
redis.call("ZADD", reservations, now + ${reservationMs}, id .. ":" .. (input + output))
redis.call("PEXPIRE", reservations, ${reservationMs})
return output`;

const settleScript: string = `
local usage, reservations = KEYS[1], KEYS[2]
redis.call("ZREM", reservations, ARGV[1])
redis.call("HINCRBY", usage, "input", ARGV[2])
redis.call("HINCRBY", usage, "cached", ARGV[3])
redis.call("HINCRBY", usage, "output", ARGV[4])
redis.call("PEXPIRE", usage, ${usageMs})`;

/** Gateway tokens and what was spent with them. An attempt has one token at a time, and its usage outlives them. */
export class Grants {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** Replaces any earlier token of the attempt. The token names its attempt, so one key serves every look-up. */
  async issue(grant: Grant, ttlMs: number): Promise<string> {
    const token = `${Buffer.from(grant.attempt).toString("base64url")}.${randomBytes(32).toString("base64url")}`;
    await this.#redis.set(grantKey(grant.attempt), JSON.stringify({ grant, hash: hashOf(token) }), "PX", ttlMs);
    return token;
  }

  /** False if the token has expired or was revoked. Neither can be undone. */
  async renew(attempt: string, ttlMs: number): Promise<boolean> {
    return (await this.#redis.pexpire(grantKey(attempt), ttlMs)) === 1;
  }

  async revoke(attempt: string): Promise<void> {
    await this.#redis.del(grantKey(attempt));
  }

  async find(token: string): Promise<Grant | undefined> {
    const [attempt = ""] = token.split(".");
    const stored = await this.#redis.get(grantKey(Buffer.from(attempt, "base64url").toString()));
    if (!stored) return undefined;
    const { grant, hash }: { grant: Grant; hash: string } = JSON.parse(stored);
    return hash === hashOf(token) ? grant : undefined;
  }

  async used(attempt: string): Promise<Usage> {
    const [input, cached, output] = await this.#redis.hmget(usageKey(attempt), "input", "cached", "output");
    return { input: Number(input), cached: Number(cached), output: Number(output) };
  }

  /** "spent" is final. "busy" passes when one of the grant's open streams ends. */
  async reserve({ attempt, tokenBudget }: Grant, demand: Demand): Promise<Reservation | "spent" | "busy"> {
    const id = randomUUID();
    const reply = await this.#run(reserveScript, attempt, [id, tokenBudget, demand.input, demand.output]);
    if (reply === "spent" || reply === "busy") return reply;

    const output = Number(reply);
    const member = `${id}:${demand.input + output}`;
    let settled: Promise<unknown> | undefined;
    return {
      output,
      settle: async (usage) => {
        settled ??= this.#run(settleScript, attempt, [member, usage.input, usage.cached, usage.output]);
        await settled;
      },
    };
  }

  #run(script: string, attempt: string, values: Array<string | number>): Promise<unknown> {
    return this.#redis.eval(script, 2, usageKey(attempt), `factory:reservations:${attempt}`, ...values);
  }
}

function grantKey(attempt: string): string {
  return `factory:grant:${attempt}`;
}

function usageKey(attempt: string): string {
  return `factory:usage:${attempt}`;
}

function hashOf(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}
