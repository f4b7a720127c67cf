import { Liquid } from "liquidjs";
import type { Wording } from "../core/surface.ts";
import { packaged } from "./packaged.ts";
import { cut, quoteBlock, quoteLine, quoteMarkdown } from "./quote.ts";

const liquid = new Liquid({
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
liquid.registerFilter("cut", cut);
liquid.registerFilter("number", (value: number) => value.toLocaleString("en"));

/** Fills a file from `templates/` or `prompts/`. */
export function render({ template, values }: Wording): string {
  return liquid.renderFileSync(template, values).trim();
}
