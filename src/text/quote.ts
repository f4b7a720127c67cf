import { visit } from "unist-util-visit";
import { parseMarkdown, printMarkdown } from "./markdown.ts";

/** Invisible, and enough to stop GitHub from seeing a mention or a keyword. */
const joiner = "\u2060";

/** A closing keyword before a reference, or at the end of a run of text, where a link may follow. */
const closingKeyword = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:]*(?:$|[\w./-]*#\d|gh-\d|https?:))/gi;

/** Someone else's Markdown, which still reads well but cannot mention, close an issue, hide text or load an image. */
export function quoteMarkdown(markdown: string): string {
  const root = parseMarkdown(markdown);
  visit(root, (node, _, parent) => {
    if (node.type === "html") {
      const inline = !["root", "blockquote", "listItem", "footnoteDefinition"].includes(parent?.type ?? "root");
      Object.assign(node, { type: inline ? "inlineCode" : "code" });
    }
    if (node.type === "image" || node.type === "imageReference") {
      const children = [{ type: "text", value: node.alt || "image" }];
      Object.assign(node, { type: node.type === "image" ? "link" : "linkReference", children });
    }
    if (node.type === "text") node.value = defuse(node.value);
  });
  return printMarkdown(root);
}

/** Someone else's text as one line, with no Markdown of its own. */
export function quoteLine(text: string): string {
  const value = defuse(text.replaceAll(/\s+/g, " ").trim());
  return printMarkdown({ type: "root", children: [{ type: "paragraph", children: [{ type: "text", value }] }] });
}

/** Someone else's text in a code block that it cannot end. */
export function quoteBlock(value: string): string {
  return printMarkdown({ type: "root", children: [{ type: "code", lang: "text", value }] });
}

/** At most `length` UTF-16 units, never cut inside a character. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

function defuse(text: string): string {
  return text
    .replaceAll(/(?<![a-z\d])@(?=\w)/gi, `@${joiner}`)
    .replaceAll(closingKeyword, (word) => `${word[0]}${joiner}${word.slice(1)}`);
}
