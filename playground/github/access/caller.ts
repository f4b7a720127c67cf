import type { Account, Repository, Role } from "../state/records.ts";
import { Refusal } from "../state/refusal.ts";

export type Level = "read" | "write";
export type Permissions = Readonly<Record<string, string>>;

export interface Installation {
  kind: "installation";
  account: Account;
  token: string;
  permissions: Permissions;
  /** Absent when the token covers the whole installation. */
  repositoryIds?: number[];
  expiresAt: number;
}

export type Caller = { kind: "anonymous" } | { kind: "app" } | { kind: "user"; account: Account } | Installation;

export function accountOf(caller: Caller): Account {
  if ("account" in caller) return caller.account;
  throw new Refusal(401, "Requires authentication");
}

export function roleOf(account: Account, repository: Repository): Role | "none" {
  return repository.roles.get(account.login) ?? (repository.private ? "none" : "read");
}

function isWriter(account: Account, repository: Repository): boolean {
  return ["admin", "write"].includes(roleOf(account, repository));
}

export function covers(token: Installation, repository: Repository): boolean {
  return repository.installed && (token.repositoryIds?.includes(repository.id) ?? true);
}

export function canSee(caller: Caller, repository: Repository): boolean {
  if (!repository.private) return true;
  if (caller.kind === "installation") return covers(caller, repository);
  return caller.kind === "user" && roleOf(caller.account, repository) !== "none";
}

export function grants(permissions: Permissions, permission: string, level: string): boolean {
  return permissions[permission] === level || (level === "read" && permissions[permission] === "write");
}

/** Holds the App to its token's permissions. People are held to their role, by `requireWriter`. */
export function requirePermission(caller: Caller, repository: Repository, permission: string, level: Level): void {
  if (level === "write" && repository.archived) throw new Refusal(403, "Repository was archived so is read-only.");
  if (caller.kind !== "installation" || (level === "read" && !repository.private)) return;
  if (covers(caller, repository) && grants(caller.permissions, permission, level)) return;
  throw notAccessible(`${permission}=${level}`);
}

export function notAccessible(accepted = ""): Refusal {
  return new Refusal(403, "Resource not accessible by integration", {
    headers: { "x-accepted-github-permissions": accepted },
  });
}

export function requireWriter(account: Account, repository: Repository): void {
  if (account.type === "Bot" || isWriter(account, repository)) return;
  throw new Refusal(403, "Must have push access to repository.");
}

export function requireAuthorOrWriter(account: Account, repository: Repository, author: Account): void {
  if (account !== author) requireWriter(account, repository);
}

export function mayChangeWorkflows(caller: Caller): boolean {
  return caller.kind !== "installation" || grants(caller.permissions, "workflows", "write");
}
