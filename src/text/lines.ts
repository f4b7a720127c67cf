import type { Nodes } from "mdast";
import { parseBlocks } from "./blocks.ts";
import { withoutLinks } from "./references.ts";

/** A line that a reader sees, without its list or quote marks. Emphasis and links are still as they were typed. */
export interface Line {
  text: string;
  /** The same for the lines of one paragraph, and for those of one list. */
  group: Nodes;
  /** Whether the line before it is of the same paragraph. */
  wrapped: boolean;
  /** A heading's level. A rule across the page is a heading with no text. */
  depth?: number;
  quoted?: boolean;
}

/** Stands where code was. */
export const code = "\ufffc";

/** A label is first on its line, but for emphasis, a box to tick, an emoji or a section's number. */
export const labelPrefix = String.raw`^(?:\[x\]|:\w+:|[^\p{L}#${code}]){0,20}?`;

const spans = /(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)|<(code|pre)\b.*?(?:<\/\2>|$)|<!--.*?(?:-->|$)/gis;
const struck = /~~[^~]*~~/g;
const tags = /<\/?[a-z][a-z\d]*(?:\s[^<>]*)?\/?>/gi;

/** Without code, HTML comments and what is struck out. Undefined if the text would take the parser too long. */
function visibleLines(markdown: string): Line[] | undefined {
  const root = parseBlocks(markdown, ["definition"]);
  return root && linesOf(root, undefined);
}

/** The visible lines of a body as people save it, with each link as its address or its words. */
export function plainLines(body: string): Line[] | undefined {
  const lines = visibleLines(body.replaceAll(/\r\n?/g, "\n").replaceAll(/\p{Cf}/gu, ""));
  return lines?.map((line) => ({ ...line, text: withoutLinks(line.text) }));
}

function linesOf(node: Nodes, list: Nodes | undefined): Line[] {
  const group = list ?? node;
  switch (node.type) {
    case "thematicBreak":
      return [{ text: "", group, wrapped: false, depth: 1 }];
    case "heading":
      return [{ text: seen(sourceOf(node)).join(" "), group, wrapped: false, depth: node.depth }];
    case "blockquote":
      return node.children.flatMap((child) => linesOf(child, list)).map((line) => ({ ...line, quoted: true }));
    case "code":
      return [{ text: code, group, wrapped: false }];
    case "paragraph":
    case "html":
      return seen(sourceOf(node)).map((text, index) => ({ text, group, wrapped: index > 0 }));
    default:
      return "children" in node
        ? node.children.flatMap((child) => linesOf(child, node.type === "list" ? node : list))
        : [];
  }
}

function sourceOf(node: Nodes): string {
  if ("children" in node) return node.children.map(sourceOf).join("");
  return "value" in node ? node.value : "\n";
}

function seen(source: string): string[] {
  return source
    .replaceAll(spans, (span) => (span.startsWith("<!") ? "" : code))
    .replaceAll(struck, "")
    .replaceAll(tags, (tag) => (/^<(?:br|li|p)\b/i.test(tag) ? "\n" : ""))
    .split("\n")
    .map((line) => line.replaceAll(/\s+/g, " ").trim())
    .filter(Boolean);
}
