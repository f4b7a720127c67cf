import type { Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { hasTangledBlocks } from "./tangle.ts";

/** The parser's time for these grows with the square of a paragraph's length. */
const inline = ["attention", "autolink", "codeText", "htmlText", "labelStartImage", "labelStartLink", "labelEnd"];

/** Reads only the blocks, less the kinds in `without`. Undefined if even that would take too long. */
export function parseBlocks(markdown: string, without: readonly string[] = []): Root | undefined {
  if (hasTangledBlocks(markdown)) return undefined;
  return fromMarkdown(markdown, { extensions: [{ disable: { null: [...inline, ...without] } }] });
}
