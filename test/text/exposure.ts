import { visit } from "unist-util-visit";
import { parseMarkdown } from "../../src/text/markdown.ts";

const closing = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:[\w./-]*#\d+|gh-\d+|https:\S+)/gi;

/** Everything in this Markdown that GitHub or Factory would act on. */
export function exposure(markdown: string) {
  const found: string[] = [...(markdown.match(/<!-- factory:/g) ?? []), ...(markdown.match(closing) ?? [])];
  visit(parseMarkdown(markdown), (node) => {
    if (node.type === "text")
      found.push(...(node.value.match(/(?<![a-z\d])@[a-z\d]+/gi) ?? []), ...(node.value.match(closing) ?? []));
    if (node.type === "html") found.push(node.value);
    if (/^image|definition$/i.test(node.type)) found.push(node.type);
  });
  return [...new Set(found)];
}
