import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import type { App } from "../config/app.ts";
import { Fault } from "../core/problem.ts";
import { statusOf } from "./errors.ts";
import type { Octokit } from "./probot.ts";

/** What an App asks for, or what it was given. */
interface Access {
  permissions: Readonly<Record<string, string | undefined>>;
  events: readonly string[];
}

interface Installation extends Access {
  account: string;
  suspended: boolean;
}

const levels = ["read", "write", "admin"];

/** A client with no budget, so that the App can be checked while Redis is away. */
export function appClient({ id, privateKey }: App, apiUrl: string, log: Logger): Promise<Octokit> {
  const Octokit = ProbotOctokit.defaults({ retry: { enabled: false } });
  return new Probot({ appId: id, privateKey, baseUrl: apiUrl, Octokit, log }).auth();
}

/** Asking also proves the credentials. */
export async function readRegistration(app: Octokit): Promise<Access> {
  try {
    const { data } = await app.rest.apps.getAuthenticated();
    return { permissions: data?.permissions ?? {}, events: data?.events ?? [] };
  } catch (cause) {
    const refused = statusOf(cause) === 401 || statusOf(cause) === 404;
    throw new Fault(refused ? "app_refused" : "github_unreachable", String(cause), { cause });
  }
}

export function checkApp(registration: Access, needed: Access): void {
  const lacking = lacks(registration, needed);
  if (lacking) throw new Fault("app_lacks_access", lacking);
}

export async function readInstallations(app: Octokit): Promise<Installation[]> {
  const installations = await app.paginate(app.rest.apps.listInstallations, { per_page: 100 });
  if (installations.length === 0) throw new Fault("app_not_installed");
  return installations.map(({ id, account, permissions, events, suspended_at }) => ({
    account: account?.login ?? `${id}`,
    permissions,
    events,
    suspended: Boolean(suspended_at),
  }));
}

/** An installation keeps the access that its owner last accepted, whatever the App asks for now. */
export function checkInstallation(installation: Installation, needed: Access): void {
  if (installation.suspended) throw new Fault("installation_suspended");
  const lacking = lacks(installation, needed);
  if (lacking) throw new Fault("installation_lacks_access", lacking);
}

function lacks(given: Access, needed: Access): string | undefined {
  const permissions = Object.entries(needed.permissions)
    .filter(([name, level]) => rankOf(given.permissions[name]) < rankOf(level))
    .map(([name, level]) => `the permission ${name}: ${level}`);
  const events = needed.events.filter((event) => !given.events.includes(event)).map((event) => `the event ${event}`);
  const all = [...permissions, ...events];
  return all.length > 0 ? `It needs ${all.join(", ")}.` : undefined;
}

function rankOf(level: string | undefined): number {
  return levels.indexOf(level ?? "");
}
