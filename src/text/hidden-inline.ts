import { withoutInvisible } from "./invisible.ts";

/** A stretch of the source, and what the model reads in its place. With no `text` it is code, and stays as it is. */
export interface Patch {
  start: number;
  end: number;
  text?: string;
}

/** The opening and the end of each kind of markup that shows nothing. */
const comments: readonly [RegExp, string][] = [
  [/<!(?=--)/y, "-->"],
  [/<\?/y, "?>"],
  [/<!\[CDATA\[/y, "]]>"],
  [/<![a-z]/iy, ">"],
];

const value = String.raw`"[^"]*"|'[^']*'|[^\s"'=<>\x60]+`;
const attribute = new RegExp(String.raw`(?<=\s)([\w:.-]+)(?:\s*=\s*(?:${value}))?`, "g");
const tag = new RegExp(
  String.raw`<(\/?[a-z][a-z\d-]*)((?:\s+[a-z_:][\w:.-]*(?:\s*=\s*(?:${value}))?)*)\s*(\/?)>`,
  "iy",
);
/** In a block of HTML, the browser decides what a tag is. */
const looseTag = /<(\/?[a-z][a-z\d-]*)(?![a-z\d-])((?:[^<>"']|"[^"]*"|'[^']*')*?)(\/?)>/iy;

const destination = String.raw`<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))+`;
const title = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\((?:[^()\\]|\\.)*\)`;
const titled = new RegExp(String.raw`\]\(\s*(${destination})\s+(?:${title})\s*\)`, "sy");
const emptyLink = new RegExp(String.raw`\[\s*\]\((?:${destination})(?:\s+(?:${title}))?\)`, "sy");
const altText = /!\[(?:[^[\]\\]|\\.|\[[^[\]]*\])*(?=\](?:\(|\[([^[\]]+)\]))/sy;
const entity = /&#(x[\da-f]{1,6}|\d{1,7});/iy;

/** Finds the code and the hidden markup of one block, in one pass. The parser's own way takes quadratic time. */
export class InlineScan {
  readonly #source: string;
  readonly #isHtml: boolean;
  readonly #isDefined: (label: string) => boolean;
  /** The ends that the rest of the source is known to lack, so none is sought twice. */
  readonly #missing = new Set<string>();

  constructor(source: string, isHtml: boolean, isDefined: (label: string) => boolean) {
    this.#source = source;
    this.#isHtml = isHtml;
    this.#isDefined = isDefined;
  }

  *patches(): Generator<Patch> {
    const openings = this.#isHtml ? /[<&]/g : /\\[!-~]|`+|!\[|[<&[\]]/g;
    for (let found = openings.exec(this.#source); found; found = openings.exec(this.#source)) {
      const patch = this.#patchAt(found.index, found[0]);
      if (!patch) continue;
      yield patch;
      openings.lastIndex = Math.min(patch.end, this.#source.length);
    }
  }

  #patchAt(start: number, opening: string): Patch | undefined {
    switch (opening[0]) {
      case "`":
        return this.#code(start, opening);
      case "<":
        return this.#comment(start) ?? this.#replace(this.#isHtml ? looseTag : tag, start, bareTag);
      case "!":
        return this.#replace(altText, start, ([, label]) => (!label || this.#isDefined(label) ? "![" : undefined));
      case "[":
        return this.#replace(emptyLink, start, () => "");
      case "]":
        return this.#replace(titled, start, ([, url]) => `](${url})`);
      case "&":
        return this.#replace(entity, start, ([, number]) => (isInvisible(Number(`0${number}`)) ? "" : undefined));
      default:
        return undefined;
    }
  }

  #code(start: number, ticks: string): Patch | undefined {
    if (this.#missing.has(ticks)) return undefined;
    const runs = /`+/g;
    runs.lastIndex = start + ticks.length;
    for (let run = runs.exec(this.#source); run; run = runs.exec(this.#source)) {
      if (run[0] === ticks) return { start, end: runs.lastIndex };
    }
    this.#missing.add(ticks);
    return undefined;
  }

  /** One that is never closed is plain text in a paragraph. In HTML, a comment then hides the rest of the page. */
  #comment(start: number): Patch | undefined {
    const [, closing] = comments.find(([opening]) => this.#match(opening, start)) ?? [];
    if (!closing || this.#missing.has(closing)) return undefined;
    const at = this.#source.indexOf(closing, start + 2);
    if (at >= 0) return { start, end: at + closing.length, text: "" };
    this.#missing.add(closing);
    return this.#isHtml ? { start, end: closing === "-->" ? Infinity : this.#source.length, text: "" } : undefined;
  }

  #replace(pattern: RegExp, start: number, shown: (match: string[]) => string | undefined): Patch | undefined {
    const match = this.#match(pattern, start);
    const text = match ? shown(match) : undefined;
    return match && text !== undefined ? { start, end: start + match[0].length, text } : undefined;
  }

  #match(pattern: RegExp, start: number): RegExpExecArray | null {
    pattern.lastIndex = start;
    return pattern.exec(this.#source);
  }
}

/** Of a tag's attributes, a reader can see only where it leads. */
function bareTag([, name = "", attributes = "", slash]: string[]): string {
  const address = { a: "href", img: "src", video: "src" }[name.toLowerCase()];
  const [kept] = [...attributes.matchAll(attribute)].find(([, key]) => key?.toLowerCase() === address) ?? [];
  return `<${name}${kept ? ` ${kept}` : ""}${slash}>`;
}

function isInvisible(codePoint: number): boolean {
  return codePoint <= 0x10ffff && withoutInvisible(String.fromCodePoint(codePoint)) === "";
}
