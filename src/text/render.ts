import type { Wording } from "../core/surface.ts";
import { liquidWith } from "./liquid.ts";
import { packaged } from "./packaged.ts";
import { cut, quoteBlock, quoteCode, quoteLabel, quoteLine, quoteMarkdown, tail } from "./quote.ts";
import { fillSlot } from "./slot.ts";

const liquid = liquidWith({
  root: [packaged("templates"), packaged("prompts")],
  extname: ".md",
  cache: true,
  strictVariables: true,
  strictFilters: true,
  jsTruthy: true,
  // A line that holds only a tag leaves no blank line behind.
  trimTagRight: true,
  greedy: false,
});
liquid.registerFilter("markdown", quoteMarkdown);
liquid.registerFilter("line", quoteLine);
liquid.registerFilter("block", quoteBlock);
liquid.registerFilter("code", quoteCode);
liquid.registerFilter("mermaid", quoteLabel);
liquid.registerFilter("fill", fillSlot);
liquid.registerFilter("cut", cut);
liquid.registerFilter("tail", tail);
liquid.registerFilter("more", more);
liquid.registerFilter("paths", (paths: string[]) => {
  return (
    paths
      .slice(0, 10)
      .map((path) => quoteCode(cut(path, 100)))
      .join(", ") + more(paths.length, 10)
  );
});
liquid.registerFilter("number", (value: number) => value.toLocaleString("en"));

/** Fills a file from `templates/` or `prompts/`. */
export function render({ template, values, own }: Wording): string {
  return liquid.renderFileSync(template, { ...values, own: own ?? null }).trim();
}

function more(count: number, shown: number): string {
  return count > shown ? ` and ${count - shown} more` : "";
}
