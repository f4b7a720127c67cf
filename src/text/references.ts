import { type Ref, refTo } from "../core/blockers.ts";

const repository = String.raw`[a-z\d][\w-]{0,38}/[\w.-]{1,100}`;
const number = String.raw`[1-9]\d{0,8}(?![a-z\d])`;

const link = /\[([^[\]]*)\]\((https?:[^\s()]*)\)/gi;
const issuePage = new RegExp(String.raw`^https?://(?:www\.)?([^/]+)/(${repository})/(?:issues|pull)/(${number})`, "i");
/** Any address is taken whole, so that its `#12` is not read as an issue. */
const candidates = new RegExp(
  String.raw`https?://[^\s<>(),]+|(?<![a-z\d/-])(?:(${repository})?#|gh-)(${number})`,
  "gi",
);

/** Puts the address in place of a link to an issue, whatever its words say, and the words in place of any other. */
export function withoutLinks(text: string): string {
  return text.replaceAll(link, (_, words: string, url: string) => (issuePage.test(url) ? `${url} ` : words));
}

/** The issues that a text names, and where. `repositoryUrl` is the page of the repository in which it was written. */
export function referencesIn(text: string, repositoryUrl: string): { ref: Ref; index: number }[] {
  const [, , ownHost, ...path] = repositoryUrl.toLowerCase().split("/");
  const own = path.slice(0, 2).join("/");
  return [...text.matchAll(candidates)].flatMap(({ 0: whole, 1: name = own, 2: digits, index }) => {
    const [, host = ownHost, where = name, issue = digits] = issuePage.exec(whole) ?? [];
    if (!issue || host?.toLowerCase() !== ownHost) return [];
    const prefix = where.toLowerCase() === own ? "" : where.toLowerCase();
    return [{ ref: prefix + refTo(Number(issue)), index }];
  });
}

export function beginsWithReference(text: string, url: string): boolean {
  const [first] = referencesIn(text, url);
  return first !== undefined && /^[\s*_<[(]*(?:(?:issue|pr|both)s? )?$/i.test(text.slice(0, first.index));
}
