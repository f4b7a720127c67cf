import { z } from "zod";
import type { Person } from "./snapshot.ts";

interface Identity {
  name: string;
  email: string;
}

/** The address by which GitHub links a commit to an account, on the host of the given page. */
export function identityOf({ id, login }: Person, url: string): Identity {
  const host = /^https?:\/\/([^/:]+)/.exec(url)?.[1];
  return { name: login, email: `${id}+${login}@users.noreply.${host}` };
}

const variable = /\{\{\s*(title|lowerTitle|issue)\s*\}\}/g;

/** A repository's template for the first line of a commit. */
export const Subject = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .refine(
    (template) => !/\{\{|\}\}|[\r\n]/.test(template.replaceAll(variable, "")),
    "must be one line, whose only variables are {{ title }}, {{ lowerTitle }} and {{ issue }}",
  );

export function subjectOf(template: string, title: string, issue: number): string {
  const lowerTitle = title.replace(/^\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase());
  const values: Record<string, string> = { title, lowerTitle, issue: `${issue}` };
  return template.replaceAll(variable, (_, name: string) => values[name] ?? "");
}

interface Parts {
  title: string;
  /** Undefined for a follow-up, which stays out of the done set. */
  issue: number | undefined;
  attempt: string;
  operator: Identity;
}

export function commitMessage({ title, issue, attempt, operator }: Parts): string {
  return [
    title.replaceAll(/[\s\p{Cc}]+/gu, " ").trim(),
    ...(issue ? [`Refs #${issue}`] : []),
    `Factory-Attempt: ${attempt}\nCo-authored-by: ${operator.name} <${operator.email}>\n`,
  ].join("\n\n");
}
