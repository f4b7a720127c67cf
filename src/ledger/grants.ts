import { createHash, randomBytes, randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { accountOf, type Budget, spentProblem } from "../core/budget.ts";
import type { Problem } from "../core/problem.ts";
import type { Api } from "../core/provider.ts";
import type { Usage } from "../core/usage.ts";
import { fenced } from "./fenced.ts";

/** What the holder of an attempt's gateway token may do. */
export interface Grant {
  target: string;
  attempt: string;
  /** The one API that it opens. Unset, the Responses API. */
  api?: Api;
  model: string;
  /** Unset, the agent chooses. */
  effort?: string;
  /** Whether the provider may search the web for it. */
  webSearch?: boolean;
  /** The attempt's own. */
  tokenBudget: number;
  /** Those that other attempts draw on too. */
  shared?: Budget[];
}

/** The tokens that one request to the model may need. */
export interface Demand {
  input: number;
  output: number;
}

export interface Reservation {
  /** The output that the budgets have room for: at most what was asked. */
  output: number;
  /** Frees the reservation and charges the usage. Only the first call counts. */
  settle(usage: Usage): Promise<void>;
}

export const usagePrefix = "factory:usage:";
export const streamsPerGrant: number = 4;
/** The Responses API takes no lower cap on output. */
export const leastOutput: number = 16;
/** A reservation whose gateway died frees itself after this long. */
const reservationMs: number = 15 * 60 * 1000;
/** Counted from the last spending. A pull request can wait long for its review. */
export const usageMs: number = 90 * 24 * 60 * 60 * 1000;
/** One request's output gets a quarter of a shared budget's free room, or this much if that is more. */
const fairOutput: number = 4096;

// Each budget has two keys, its usage and its reservations, and the attempt's come first.
// A reservation is a member "id:tokens" of a sorted set, scored by when it lapses.
const reserveScript: string = `
local id, input, output = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local now = redis.call("TIME")[1] * 1000
local busy = false

for n = 1, #KEYS / 2 do
  local usage, reservations = KEYS[2 * n - 1], KEYS[2 * n]
  local used = redis.call("HMGET", usage, "input", "output")
  local room = ARGV[3 + n] - (used[1] or 0) - (used[2] or 0) - input
  if room < ${leastOutput} then return {"spent", n - 1} end

  redis.call("ZREMRANGEBYSCORE", reservations, "-inf", now)
  local open = redis.call("ZRANGE", reservations, 0, -1)
  for _, member in ipairs(open) do room = room - string.match(member, "%d+$") end
  busy = busy or room < ${leastOutput} or (n == 1 and #open >= ${streamsPerGrant})
  output = math.min(output, room)
  if n > 1 then output = math.min(output, math.max(math.floor(room / 4), ${fairOutput})) end
end
if busy then return {"busy", 0} end

for n = 2, #KEYS, 2 do
  redis.call("ZADD", KEYS[n], now + ${reservationMs}, id .. ":" .. (input + output))
  redis.call("PEXPIRE", KEYS[n], ${reservationMs})
end
return {"reserved", output}`;

const settleScript: string = `
for n = 1, #KEYS, 2 do
  local usage, reservations = KEYS[n], KEYS[n + 1]
  redis.call("ZREM", reservations, ARGV[1])
  redis.call("HINCRBY", usage, "input", ARGV[2])
  redis.call("HINCRBY", usage, "cached", ARGV[3])
  redis.call("HINCRBY", usage, "output", ARGV[4])
  redis.call("PEXPIRE", usage, ${usageMs})
end`;

/** Gateway tokens and what was spent with them. An attempt has one token at a time, and its usage outlives them. */
export class Grants {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** Replaces any earlier token of the attempt. The token names its attempt, so one key serves every look-up. */
  async issue(grant: Grant, ttlMs: number): Promise<string> {
    const token = `${Buffer.from(grant.attempt).toString("base64url")}.${randomBytes(32).toString("base64url")}`;
    const stored = JSON.stringify({ grant, hash: hashOf(token) });
    await fenced(this.#redis, "SET", grantKey(grant.attempt), stored, "PX", ttlMs);
    // A gateway that was killed in mid-stream still holds room, for an agent that is gone.
    await this.#redis.del(reservationsKey(accountOf({ scope: "attempt", name: grant.attempt }, Date.now())));
    return token;
  }

  /** False if the token has expired or was revoked. Neither can be undone. */
  async renew(attempt: string, ttlMs: number): Promise<boolean> {
    return (await this.#redis.pexpire(grantKey(attempt), ttlMs)) === 1;
  }

  async revoke(attempt: string): Promise<void> {
    await fenced(this.#redis, "DEL", grantKey(attempt));
  }

  async find(token: string): Promise<Grant | undefined> {
    const [attempt = ""] = token.split(".");
    const stored = await this.#redis.get(grantKey(Buffer.from(attempt, "base64url").toString()));
    if (!stored) return undefined;
    const { grant, hash }: { grant: Grant; hash: string } = JSON.parse(stored);
    return hash === hashOf(token) ? grant : undefined;
  }

  async used(attempt: string): Promise<Usage> {
    const key = usageKey(accountOf({ scope: "attempt", name: attempt }, Date.now()));
    const [input, cached, output] = await this.#redis.hmget(key, "input", "cached", "output");
    return { input: Number(input), cached: Number(cached), output: Number(output) };
  }

  /** Reserves in every budget or in none. A problem names the first that is spent. "busy" passes when a stream ends. */
  async reserve(grant: Grant, demand: Demand, now: number = Date.now()): Promise<Reservation | Problem | "busy"> {
    const own: Budget = { scope: "attempt", name: grant.attempt, tokens: grant.tokenBudget };
    const budgets = [own, ...(grant.shared ?? [])];
    const accounts = budgets.map((budget) => accountOf(budget, now));
    const id = randomUUID();
    const values = [id, demand.input, demand.output, ...budgets.map(({ tokens }) => tokens)];
    const [verdict, number] = (await this.#run(reserveScript, accounts, values)) as [string, number];
    if (verdict === "busy") return verdict;
    if (verdict === "spent") return spentProblem(budgets[number] ?? own, now);

    const output = number;
    const member = `${id}:${demand.input + output}`;
    let settled: Promise<unknown> | undefined;
    return {
      output,
      settle: async (usage) => {
        settled ??= this.#run(settleScript, accounts, [member, usage.input, usage.cached, usage.output]);
        await settled;
      },
    };
  }

  #run(script: string, accounts: string[], values: Array<string | number>): Promise<unknown> {
    const keys = accounts.flatMap((account) => [usageKey(account), reservationsKey(account)]);
    return this.#redis.eval(script, keys.length, ...keys, ...values);
  }
}

function grantKey(attempt: string): string {
  return `factory:grant:${attempt}`;
}

function usageKey(account: string): string {
  return usagePrefix + account;
}

function reservationsKey(account: string): string {
  return `factory:reservations:${account}`;
}

function hashOf(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}
