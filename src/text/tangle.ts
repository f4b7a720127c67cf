/** The Markdown parser's time grows with the square of each of these. A comment full of one takes it minutes. */
export const markdownLimits = {
  lines: 2000,
  listMarks: 1000,
  indent: 60,
  escapes: 10_000,
  /** Each paragraph's marks times its length, added up: from each mark, the parser may search the whole paragraph. */
  searches: 8_000_000,
} as const;

/** What opens the lists and quotes of a line. */
const opening = /^(?:[ \t]*(?:>|[-+*](?=[ \t]|$)|\d{1,9}[.)](?=[ \t]|$)))*[ \t]*/;
/** What may open or close a span, begin a bare link, or trail one. */
const inlineMark = /[&*<@[\\\]_`|~]|www\.|(?<=[!"'),.:;?])[!"'),.:;?]/gi;

/** Whether it would take too long to find the text's paragraphs, lists, quotes and code. */
export function hasTangledBlocks(markdown: string): boolean {
  const lines = markdown.split(/\r\n?|\n/);
  if (lines.length > markdownLimits.lines || count(markdown, /[&\\]/g) > markdownLimits.escapes) return true;
  const openings = lines.map((line) => opening.exec(line)?.[0].trimEnd() ?? "");
  return (
    openings.some(({ length }) => length > markdownLimits.indent) ||
    count(openings.join(""), /[^\s\d]/g) > markdownLimits.listMarks
  );
}

/** Whether it would take too long to parse all of it, with its links, emphasis and tables. */
export function isTangled(markdown: string): boolean {
  const paragraphs = markdown.split(/\n[ \t\r]*\n/);
  const searches = paragraphs.reduce((sum, paragraph) => sum + count(paragraph, inlineMark) * paragraph.length, 0);
  return searches > markdownLimits.searches || hasTangledBlocks(markdown);
}

function count(text: string, mark: RegExp): number {
  return text.match(mark)?.length ?? 0;
}
