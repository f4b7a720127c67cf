import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { basicAuth } from "hono/basic-auth";
import { HTTPException } from "hono/http-exception";
import { timingSafeEqual } from "hono/utils/buffer";
import { RateLimiterMemory } from "rate-limiter-flexible";

export const guessesPerMinute = 10;

/** Lets in whoever has the password. An address that has guessed too often must wait, even with the right one. */
export function askForPassword(password: string): MiddlewareHandler {
  const guesses = new RateLimiterMemory({ points: guessesPerMinute, duration: 60 });

  async function verifyUser(_user: string, given: string, c: Context<{ Bindings?: HttpBindings }>): Promise<boolean> {
    // Not a forwarding header, which the guesser could write.
    const address = c.env?.incoming.socket.remoteAddress ?? "";
    const right = await timingSafeEqual(password, given);
    const wrong = await (right ? guesses.get(address) : guesses.penalty(address));
    const earlier = (wrong?.consumedPoints ?? 0) - Number(!right);
    if (!wrong || earlier < guessesPerMinute) return right;

    const seconds = `${Math.ceil(wrong.msBeforeNext / 1000)}`;
    const res = c.text(`Too many wrong passwords. Try again in ${seconds} s.`, 429, { "retry-after": seconds });
    throw new HTTPException(429, { res });
  }

  return basicAuth({ realm: "Factory", verifyUser });
}
