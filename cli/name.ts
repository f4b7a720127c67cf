import { Fault } from "../src/core/problem.ts";

/** A repository, or one of its issues, as the admin names it. */
interface Name {
  repository: string;
  number: number | undefined;
}

const pattern = /^(?<repository>[\w-]+\/(?!\.\.?(?:[#/]|$))[\w.-]+)(?:(?:#|\/issues\/)(?<number>[1-9]\d{0,8}))?\/?$/;

/** Reads `owner/repo`, `owner/repo#12`, or the URL of either on the GitHub at `webUrl`. */
export function readName(typed: string, webUrl: string): Name {
  const text = typed.trim();
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && url.host !== new URL(webUrl).host) throw new Fault("name_invalid", `${text} is not on ${webUrl}.`);
  // After a repository's URL, `#12` is meant as an issue. Dropped, it would name the whole repository.
  const path = url ? url.pathname.slice(1) + (/^#\d+$/.test(url.hash) ? url.hash : "") : text;
  const { repository, number } = pattern.exec(path)?.groups ?? {};
  if (!repository) throw new Fault("name_invalid", text);
  return { repository, number: number ? Number(number) : undefined };
}

export function nameOf({ repository, number }: Name): string {
  return number ? `${repository}#${number}` : repository;
}
