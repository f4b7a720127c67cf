import type { Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";

/** The parser's time for these grows with the square of a paragraph's length. */
const inline = ["attention", "autolink", "codeText", "htmlText", "labelStartImage", "labelStartLink", "labelEnd"];

/** What opens the lists and quotes of a line. */
const marks = /^(?:[ \t]*(?:>|[-+*](?=[ \t]|$)|\d{1,9}[.)](?=[ \t]|$)))*[ \t]*/;
const most = { lines: 2000, marks: 1000, indent: 60 };

/** Reads only the blocks, less the kinds in `without`. Undefined if even that would take too long. */
export function parseBlocks(markdown: string, without: readonly string[] = []): Root | undefined {
  if (isTangled(markdown.split(/\r\n?|\n/))) return undefined;
  return fromMarkdown(markdown, { extensions: [{ disable: { null: [...inline, ...without] } }] });
}

function isTangled(lines: string[]): boolean {
  if (lines.length > most.lines) return true;
  const openings = lines.map((line) => marks.exec(line)?.[0].trimEnd() ?? "");
  return (
    openings.some(({ length }) => length > most.indent) ||
    openings.join("").replaceAll(/[\s\d]/g, "").length > most.marks
  );
}
