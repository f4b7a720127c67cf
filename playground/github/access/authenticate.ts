import { errors, jwtVerify } from "jose";
import type { Hub } from "../hub.ts";
import { Refusal } from "../state/refusal.ts";
import type { Caller } from "./caller.ts";

const longestJwtMs = 10 * 60_000;

export async function authenticate(hub: Hub, authorization: string | undefined): Promise<Caller> {
  if (!authorization) return { kind: "anonymous" };
  const token = tokenIn(authorization);
  if (/^bearer eyJ/i.test(authorization)) return verifyAppJwt(hub, token);

  const caller = hub.tokens.get(token);
  const expired = caller?.kind === "installation" && caller.expiresAt <= hub.clock.now();
  if (!caller || expired) throw new Refusal(401, "Bad credentials");
  return caller;
}

/** True even when the credential has expired or is wrong, so that such a call is still listed. */
export function claimsToBeApp(authorization: string | undefined): boolean {
  return /^(ghs_|eyJ)/.test(tokenIn(authorization ?? ""));
}

function tokenIn(authorization: string): string {
  const [, scheme = "", value = ""] = /^(token|bearer|basic) +(\S+)$/i.exec(authorization) ?? [];
  if (scheme.toLowerCase() !== "basic") return value;
  const [user = "", password] = Buffer.from(value, "base64").toString().split(":");
  return password || user;
}

/** Judged by the machine's time, which the App signs with: moving the clock must not lock the App out. */
async function verifyAppJwt({ app }: Hub, jwt: string): Promise<Caller> {
  const options = { algorithms: ["RS256"], requiredClaims: ["iat", "exp", "iss"] };
  const { payload } = await jwtVerify(jwt, app.publicKey, options).catch(refuseJwt);
  if (String(payload.iss) !== String(app.id)) throw new Refusal(401, "Integration not found");
  if (Number(payload.exp) * 1000 > Date.now() + longestJwtMs) {
    throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
  }
  return { kind: "app" };
}

function refuseJwt(error: unknown): never {
  if (!(error instanceof errors.JWTExpired)) throw new Refusal(401, "A JSON web token could not be decoded");
  throw new Refusal(
    401,
    "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
  );
}
