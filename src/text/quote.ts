import type { Nodes, Parents, Root, RootContent } from "mdast";
import { visit } from "unist-util-visit";
import { defuseFooters, defuseProse, defuseSource } from "./defuse.ts";
import { parseMarkdown, printMarkdown } from "./markdown.ts";
import { isTangled } from "./tangle.ts";

/** Lists, quotes and emphasis nested this deep take the parser seconds. */
const deepNesting = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}|[*_]{200}/m;

const holdsBlocks = ["root", "blockquote", "listItem", "footnoteDefinition"];

/**
 * Someone else's Markdown, which still reads well but cannot mention, close an issue, hold HTML or load an image.
 * It is at most `length` long, so it need never be cut afterwards, which could open a code span.
 */
export function quoteMarkdown(markdown: string, length = 30_000): string {
  const text = cut(markdown, Math.floor(length * 0.8));
  const quoted = reprint(text) ?? quoteBlock(text);
  if (quoted.length <= length) return quoted;
  // Each of a block's two fences can be as long as its text.
  return quoteBlock(cut(markdown, Math.floor(length / 3) - 10));
}

/** Someone else's text as one line, with no Markdown of its own. */
export function quoteLine(text: string): string {
  return print([paragraph(defuseProse(text.replaceAll(/\s+/g, " ").trim()))]);
}

/** Someone else's text in a code block that it cannot end. */
export function quoteBlock(value: string): string {
  return print([{ type: "code", lang: "text", value }]);
}

/** Someone else's text as code within a line. */
export function quoteCode(text: string): string {
  return print([{ type: "paragraph", children: [{ type: "inlineCode", value: text.replaceAll(/\s+/g, " ").trim() }] }]);
}

/** Someone else's text inside the double quotes of a Mermaid label. */
export function quoteLabel(text: string): string {
  return defuseSource(text.replaceAll(/[^\p{L}\p{N} ,.]/gu, (character) => `#${character.codePointAt(0)};`));
}

/** The last `length` UTF-16 units at most. */
export function tail(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(1 - length).replace(/^\p{Surrogate}/u, "")}`;
}

/** At most `length` UTF-16 units, never cut inside a character. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

export function isSlowToParse(markdown: string): boolean {
  return deepNesting.test(markdown) || isTangled(markdown);
}

/** Undefined if it cannot be made safe as Markdown. */
function reprint(markdown: string): string | undefined {
  if (isSlowToParse(markdown)) return undefined;
  try {
    const root = parseMarkdown(markdown);
    disarm(root);
    const printed = print(root.children);
    // Printing does not always give back the same tree, so what GitHub will read is read once more.
    return disarm(parseMarkdown(printed)) ? undefined : printed;
  } catch (error) {
    // Other nesting can still go deeper than the call stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Changes the tree in place, and says whether there was anything to change. */
function disarm(root: Root): boolean {
  let changed = false;
  visit(root, (node, _, parent) => {
    const safe = safeForm(node, parent);
    if (!safe) return;
    Object.assign(node, safe);
    changed = true;
  });
  return changed;
}

function safeForm(node: Nodes, parent: Parents | undefined): object | undefined {
  switch (node.type) {
    case "text": {
      const value = defuseProse(node.value);
      return value === node.value ? undefined : { value };
    }
    case "html":
      return holdsBlocks.includes(parent?.type ?? "root")
        ? { type: "code" }
        : { type: "text", value: defuseProse(node.value) };
    case "image":
    case "imageReference":
      return {
        type: node.type === "image" ? "link" : "linkReference",
        children: [{ type: "text", value: node.alt || "image" }],
      };
    // A definition is invisible, and acts on the whole page, Factory's own words included.
    case "definition":
      return paragraph(`[${node.label}]: ${node.url}`);
    case "footnoteDefinition":
      return { type: "blockquote" };
    default:
      return undefined;
  }
}

function paragraph(value: string): RootContent {
  return { type: "paragraph", children: [{ type: "text", value }] };
}

function print(children: RootContent[]): string {
  return defuseFooters(defuseSource(printMarkdown({ type: "root", children })));
}
