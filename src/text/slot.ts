import { placeholder } from "../core/own-words.ts";
import { defuseSource } from "./defuse.ts";
import { parseMarkdown } from "./markdown.ts";
import { isSlowToParse, quoteMarkdown } from "./quote.ts";

/** How much longer than its parts a filled template may be. More means that it repeats a long one. */
const slack = 5000;

/** A repository's template, filled. It holds no marker, closes no issue, and cannot swallow what follows it. */
export function fillSlot(template: string, ...pairs: [name: string, value: unknown][]): string {
  const values = new Map(pairs.map(([name, value]) => [name, String(value).trim()]));
  const room = [...values.values()].join("").length + slack;
  const filled = defuseSource(template.replaceAll(placeholder, (whole, name) => values.get(name) ?? whole));
  return filled.length <= room && endsCleanly(filled) ? filled : quoteMarkdown(filled, room);
}

/** False if it leaves a code fence or an HTML comment open. */
function endsCleanly(markdown: string): boolean {
  return !isSlowToParse(markdown) && parseMarkdown(`${markdown}\n\n***`).children.at(-1)?.type === "thematicBreak";
}
