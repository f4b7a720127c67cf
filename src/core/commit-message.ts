import type { Person } from "./snapshot.ts";

export interface Identity {
  name: string;
  email: string;
}

/** The address by which GitHub links a commit to an account, on the host of the given page. */
export function identityOf({ id, login }: Person, url: string): Identity {
  const host = /^https?:\/\/([^/:]+)/.exec(url)?.[1];
  return { name: login, email: `${id}+${login}@users.noreply.${host}` };
}

export function commitMessage(parts: { title: string; issue: number; attempt: string; operator: Identity }): string {
  const { title, issue, attempt, operator } = parts;
  return [
    title.replaceAll(/[\s\p{Cc}]+/gu, " ").trim(),
    `Refs #${issue}`,
    `Factory-Attempt: ${attempt}\nCo-authored-by: ${operator.name} <${operator.email}>\n`,
  ].join("\n\n");
}
