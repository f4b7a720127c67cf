import type { PhrasingContent } from "mdast";
import { SKIP, visit } from "unist-util-visit";
import { blockerWords, declaredIn } from "./blockers.ts";
import { parseMarkdown, printMarkdown } from "./markdown.ts";
import { quoteBlock, quoteMarkdown } from "./quote.ts";

const words = new RegExp(`(${blockerWords})`, "i");
const anyHost = "https://github.com";

/** Quoted Markdown that declares no blockers. The words that would declare them become code, which is never read. */
export function withoutBlockers(markdown: string): string {
  if (!declares(markdown)) return markdown;
  const root = parseMarkdown(markdown);
  visit(root, "text", ({ value }, index = 0, parent) => {
    const parts = value
      .split(words)
      .map((part, at): PhrasingContent => ({ type: at % 2 ? "inlineCode" : "text", value: part }));
    parent?.children.splice(index, 1, ...parts);
    return [SKIP, index + parts.length];
  });
  const printed = quoteMarkdown(printMarkdown(root), 60_000);
  return declares(printed) ? quoteBlock(markdown) : printed;
}

/** In whichever repository, on whichever host, it is read. */
function declares(markdown: string): boolean {
  return declaredIn(markdown.replaceAll(/https?:\/\/[^/\s]+/gi, anyHost), `${anyHost}/owner/name`) !== undefined;
}
