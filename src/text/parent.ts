import { none } from "./blockers.ts";
import { type Line, labelPrefix, plainLines } from "./lines.ts";
import { partOf, speaksOfParent } from "./possible-parents.ts";
import { beginsWithReference, referencesIn } from "./references.ts";

const label = new RegExp(
  String.raw`${labelPrefix}(?:parent(?: (?:issue|epic|task|ticket|prd|spec))?|${partOf})(?![a-z])([\s*_:：|–—-]*)(.*)`,
  "iu",
);
/** A sentence about this issue. "Not part of #4" and "#7 is part of #4" are not. */
const sentence = new RegExp(
  String.raw`(?:[.;!(|·—–] ?|\b(?:this|it)(?: issue| task| one| work)?(?: is|['’]s) )[*_]{0,3}(?:${partOf}|parent[*_]*:)[\s*_:]*`,
  "i",
);
/** In "Part of #4 is wrong", the other issue is the subject. */
const aboutAnother = /^\S+(?:['’]s\b| (?:is|was|has|needs)\b)/i;

/** The issues of its own repository that a body names as its parent. `repositoryUrl` is that repository's page. */
export function readParents(body: string, repositoryUrl: string): number[] {
  if (!speaksOfParent.test(body)) return [];
  const lines = (plainLines(body) ?? []).map((line) => (line.quoted ? { ...line, text: "" } : line));
  const refs = lines
    .flatMap((line, index) => [
      ...afterLabel(line, lines[index + 1], repositoryUrl),
      ...line.text
        .split(sentence)
        .slice(1)
        .filter((rest) => isAnswer(rest, repositoryUrl)),
    ])
    .flatMap((text) => (none.test(text) ? [] : (referencesIn(text, repositoryUrl)[0]?.ref ?? [])));
  return [...new Set(refs.filter((ref) => ref.startsWith("#")).map((ref) => Number(ref.slice(1))))];
}

function afterLabel(line: Line, next: Line | undefined, url: string): string[] {
  const [whole, mark = "", rest = ""] = label.exec(line.text) ?? [];
  // A sentence can happen to wrap before "part of".
  if (!whole || (line.wrapped && /^[a-z]/.test(whole) && !/[:：]/.test(mark))) return [];
  if (!rest) return next && !next.depth ? [next.text] : [];
  return /[:：|]/.test(mark) || isAnswer(rest, url) ? [rest] : [];
}

function isAnswer(text: string, url: string): boolean {
  return beginsWithReference(text, url) && !aboutAnother.test(text);
}
