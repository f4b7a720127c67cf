import type { Redis } from "ioredis";
import type { Job } from "../core/job.ts";

export interface Limit {
  scope: string;
  most: number;
  /** Holders that give the same value count as one. */
  as?: string;
}

export interface Claim<T> {
  id: string;
  /** Lower goes first. Equal ranks go in the order in which they came. */
  rank: number;
  limits: Limit[];
  /** Handed back, through JSON, when the claim is granted after a wait. */
  holder: T;
}

/** Every claim, the waiters scored by arrival, and the leases scored by when they lapse. */
const keys = ["factory:capacity:claims", "factory:capacity:waiting", "factory:capacity:leases"];

// Counts are worked out from the leases on each call, so no crash can leave one wrong.
const script = `
local claims, waiting, leases = KEYS[1], KEYS[2], KEYS[3]
local verb, id, leaseMs, body = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local woken = {}

local function read(id) return cjson.decode(redis.call("HGET", claims, id)) end

local function forget(id)
  redis.call("HDEL", claims, id)
  redis.call("ZREM", waiting, id)
  redis.call("ZREM", leases, id)
end

local function renew()
  if tonumber(redis.call("ZSCORE", leases, id) or 0) <= now then return false end
  redis.call("ZADD", leases, now + leaseMs, id)
  return true
end

local function line()
  local waiters = {}
  for arrival, waiter in ipairs(redis.call("ZRANGE", waiting, 0, -1)) do
    waiters[arrival] = read(waiter)
    waiters[arrival].arrival = arrival
  end
  table.sort(waiters, function(a, b) return a.rank < b.rank or (a.rank == b.rank and a.arrival < b.arrival) end)
  return waiters
end

local function admit()
  local scopes = {}
  local function seat(claim)
    for _, limit in ipairs(claim.limits) do
      local scope, name = scopes[limit.scope] or { count = 0, seated = {} }, limit.as or claim.id
      if not scope.seated[name] then scope.count = scope.count + 1 end
      scope.seated[name] = true
      scopes[limit.scope] = scope
    end
  end
  local function fits(claim)
    for _, limit in ipairs(claim.limits) do
      local scope = scopes[limit.scope] or { count = 0, seated = {} }
      if scope.count >= limit.most and not scope.seated[limit.as or claim.id] then return false end
    end
    return true
  end

  for _, holder in ipairs(redis.call("ZRANGE", leases, 0, -1)) do seat(read(holder)) end
  for _, claim in ipairs(line()) do
    if fits(claim) then
      seat(claim)
      redis.call("ZREM", waiting, claim.id)
      redis.call("ZADD", leases, now + claim.leaseMs, claim.id)
      if claim.id ~= id then table.insert(woken, claim.holder) end
    end
  end
end

-- A renewal cannot report whom it woke, so it frees nothing.
if verb == "renew" then return { renew() and 1 or 0, woken } end
if verb == "release" then forget(id) end

local lapsed = redis.call("ZRANGEBYSCORE", leases, "-inf", now)
for _, holder in ipairs(lapsed) do forget(holder) end

if verb == "claim" then
  -- Room that appeared before this claim came belongs to those who were waiting then.
  if #lapsed > 0 then admit() end
  if not renew() then
    local last = redis.call("ZRANGE", waiting, -1, -1, "WITHSCORES")[2] or 0
    redis.call("ZADD", waiting, "NX", last + 1, id)
    redis.call("HSET", claims, id, body)
  end
end
admit()
return { redis.call("ZSCORE", leases, id) and 1 or 0, woken }`;

/**
 * First come, first served leases on computers. A waiter is granted its lease as soon as it fits, and whoever
 * made the room is given its `holder`, to enqueue its job. One that never turns up lapses like any other.
 */
export class Capacity<T = Job> {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** Never blocks. Safe to repeat: a waiter keeps its place, and a holder's lease is renewed. */
  claim(claim: Claim<T>, leaseMs: number): Promise<{ held: boolean; woken: T[] }> {
    // As a string, the holder comes back exactly: Lua's JSON rounds numbers and loses empty arrays.
    const body = JSON.stringify({ ...claim, leaseMs, holder: JSON.stringify(claim.holder) });
    return this.#run("claim", claim.id, leaseMs, body);
  }

  /** False if the lease has lapsed, was released or was never granted. */
  async renew(id: string, leaseMs: number): Promise<boolean> {
    return (await this.#run("renew", id, leaseMs)).held;
  }

  /** Ends a lease, or withdraws a waiter. */
  async release(id: string): Promise<T[]> {
    return (await this.#run("release", id)).woken;
  }

  /** Hands out the room that lapsed leases have left. */
  async admit(): Promise<T[]> {
    return (await this.#run("admit", "")).woken;
  }

  async #run(...values: Array<string | number>): Promise<{ held: boolean; woken: T[] }> {
    const [held, woken] = (await this.#redis.eval(script, keys.length, ...keys, ...values)) as [number, string[]];
    return { held: held === 1, woken: woken.map((holder) => JSON.parse(holder)) };
  }
}
