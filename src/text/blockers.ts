import { LRUCache } from "lru-cache";
import type { Declared } from "../core/blockers.ts";
import { code, type Line, labelPrefix, plainLines } from "./lines.ts";
import { beginsWithReference, referencesIn } from "./references.ts";

export const blockerWords = String.raw`(?:blocked[\s_-]{1,3}(?:by|on)|depend(?:s|ent)?[\s_-]{1,3}(?:up)?on|blockers?)(?![a-z])`;
const anywhere = new RegExp(blockerWords, "i");

const label = new RegExp(String.raw`${labelPrefix}(${blockerWords})([\s*_:：|?]*)(.*)`, "iu");
/** A sentence about this issue. "Not blocked by #4" and "#7 depends on #4" are not. */
const sentence = new RegExp(
  String.raw`(?:(?:^|[.;,!(|·—–]) ?|\b(?:this|it)(?: issue| task| one| work)?(?: is|['’]s)? )(?:(?:also|still|currently) )?[*_]{0,3}${blockerWords}[\s*_:]*`,
  "gi",
);

/** Begins another subject, as a heading would. */
const otherLabel =
  /^(?:(\*\*|__)[^#*_/]+(?::\1|\1:|\1$)|[*_]*(?:parent|related|relates to|blocks|blocking|part of|see also|closes|fixes|refs)\b)/i;
export const none =
  /^[^\p{L}\p{N}]*(?:none|nothing|nil|n\/a|not blocked|no (?:blocker|dependenc)\w*|no(?![ -]?\w))(?![a-z])|^[-–—]$/iu;
/** What an issue form writes for a field that was left empty. */
const unanswered = /^(?:_No response_)?$/;

/** Every snapshot reads every body again. */
const known = new LRUCache<string, { declared: Declared }>({
  maxSize: 8_000_000,
  sizeCalculation: (_, key) => key.length,
});

/** What an issue's body says that it waits for. `repositoryUrl` is the page of the issue's own repository. */
export function readBlockers(body: string, repositoryUrl: string): Declared {
  if (!anywhere.test(body)) return undefined;
  const key = `${repositoryUrl} ${body}`;
  const entry = known.get(key) ?? { declared: declaredIn(body, repositoryUrl) };
  known.set(key, entry);
  return entry.declared;
}

/** Without the quick look, which misses words that tags or invisible characters split. */
export function declaredIn(body: string, url: string): Declared {
  const plain = plainLines(body);
  if (!plain) return "unclear";
  const answers = plain
    .flatMap((line, index) => sectionAt(line, plain.slice(index + 1), url) ?? sentencesIn(line.text, url))
    .filter((text) => !unanswered.test(text))
    .map((text) => answerOf(text, url));
  if (answers.length === 0) return undefined;
  return answers.includes("unclear") ? "unclear" : [...new Set(answers.flat())];
}

function answerOf(text: string, url: string): string[] | "unclear" {
  if (none.test(text)) return [];
  const refs = referencesIn(text, url).map(({ ref }) => ref);
  return refs.length > 0 ? refs : "unclear";
}

/** The text of the section that this line opens, if it opens one. */
function sectionAt(line: Line, after: Line[], url: string): string | undefined {
  const [, name = "", mark = "", rest = ""] = label.exec(line.text) ?? [];
  if (!name) return undefined;
  const setOff = /[*_:：|]/.test(mark) || (!rest && !line.wrapped);
  // "Depends on the browser" is only prose, and so is a sentence that happens to wrap before "blocked by".
  const plainly = /^blocked/i.test(name) && (!line.wrapped || name.startsWith("B"));
  if (!setOff && !plainly && !none.test(rest) && !beginsWithReference(rest, url)) return undefined;

  const end = after.findIndex((next) => next.depth || label.test(next.text) || isOtherLabel(next, line));
  const below = end < 0 ? after : after.slice(0, end);
  if (line.depth) {
    const hasSubsections = end === 0 && !rest && (after[0]?.depth ?? 0) > line.depth;
    return hasSubsections ? code : textOf([rest.replace(/^\([^#/]*\)$/, "")], below);
  }
  if (rest && !/(?:[,:]|\band)$/.test(rest)) return clauseOf(rest, url);
  const past = below.findIndex(({ group }) => group !== below[0]?.group);
  return textOf([rest], past < 0 ? below : below.slice(0, past));
}

/** In a list below the label, bold words only name the item. */
function isOtherLabel({ text, group }: Line, opening: Line): boolean {
  return (group.type !== "list" || group === opening.group) && otherLabel.test(text);
}

function textOf(start: string[], lines: Line[]): string {
  return [...start, ...lines.map(({ text }) => text)].join("\n").trim();
}

function sentencesIn(text: string, url: string): string[] {
  return text
    .split(sentence)
    .slice(1)
    .filter((rest) => beginsWithReference(rest, url))
    .map((rest) => clauseOf(rest, url));
}

/** Up to the end of the sentence, or of the table's cell, that holds the first reference. */
function clauseOf(text: string, url: string): string {
  const from = referencesIn(text, url)[0]?.index ?? 0;
  const length = text.slice(from).search(/[.!] (?!(?:also|and)\b|#)|[|·]|[,;] (?:blocks|related|part of|see)\b/i);
  const clause = length < 0 ? text : text.slice(0, from + length);
  const [, ...more] = text.slice(clause.length).split(sentence);
  return [clause, ...more.filter((rest) => beginsWithReference(rest, url)).map((rest) => clauseOf(rest, url))].join(
    "\n",
  );
}
