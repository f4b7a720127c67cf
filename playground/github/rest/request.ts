import type { Context } from "hono";
import { z } from "zod";
import { accountOf, canSee, type Level, requirePermission, requireWriter } from "../access/caller.ts";
import type { Act, Env } from "../hub.ts";
import { type Issue, isPullRequest, type PullRequest, type Repository } from "../state/records.ts";
import { found, invalid, Refusal } from "../state/refusal.ts";

export type Call = Context<Env>;

export function actOf(c: Call): Act {
  return { hub: c.var.hub, actor: accountOf(c.var.caller) };
}

/** An act that takes the right to push. */
export function writersAct(c: Call, repository: Repository): Act {
  const act = actOf(c);
  requireWriter(act.actor, repository);
  return act;
}

/** The repository in the path, once the caller has shown the permission: to read for a GET, else to write. */
export function repositoryOf(c: Call, permission: string, level: Level = levelOf(c)): Repository {
  const { hub, caller } = c.var;
  if (caller.kind === "app") throw new Refusal(401, "Bad credentials");
  const repository = found(hub.store.repository(`${c.req.param("owner")}/${c.req.param("repo")}`));
  if (!canSee(caller, repository)) throw new Refusal(404, "Not Found");
  requirePermission(caller, repository, permission, level);
  return repository;
}

export function issueOf(c: Call): Issue {
  return permitted(c, numbered(c));
}

export function pullRequestOf(c: Call, permission = "pull_requests"): PullRequest {
  repositoryOf(c, permission);
  const issue = numbered(c);
  return found(isPullRequest(issue) ? issue : undefined);
}

/** The issue routes serve pull requests too, under the permission for those. */
export function permitted(c: Call, issue: Issue): Issue {
  const repository = repositoryOf(c, issue.pull ? "pull_requests" : "issues");
  return found(issue.repository === repository ? issue : undefined);
}

function numbered(c: Call): Issue {
  return found(repositoryOf(c, "metadata", "read").issues[Number(c.req.param("number")) - 1]);
}

function levelOf(c: Call): Level {
  return c.req.method === "GET" || c.req.method === "HEAD" ? "read" : "write";
}

/** GitHub reads a body as JSON whatever its content type says. */
export async function bodyOf<T>(c: Call, schema: z.ZodType<T>): Promise<T> {
  return checked(schema, parseJson((await c.req.text()) || "{}"));
}

export function queryOf<T>(c: Call, schema: z.ZodType<T>): T {
  return checked(schema, c.req.query());
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal(400, "Problems parsing JSON");
  }
}

export function checked<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const complaints = result.error.issues.map(({ path, message }) => {
    const field = path.join(".");
    return { field, code: "invalid" as const, message: `${field} ${message}`.trim() };
  });
  throw invalid(...complaints);
}

export function characters(most: number): z.ZodString {
  return z.string().refine((text) => [...text].length <= most, `is too long (maximum is ${most} characters)`);
}

export function bytes(most: number, stated = most): z.ZodString {
  return z.string().refine((text) => Buffer.byteLength(text) <= most, `is too long (maximum is ${stated} characters)`);
}

export const titleText = characters(256).regex(/\S/, "can't be blank");
export const bodyText = characters(65_536);
export const commentText = bytes(262_144, 65_536).regex(/\S/, "can't be blank");

export function wantsMedia(c: Call, type: "diff" | "raw"): boolean {
  return new RegExp(`vnd\\.github(\\.v3)?\\.${type}`).test(c.req.header("accept") ?? "");
}
