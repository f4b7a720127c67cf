import { fill, type Variables } from "../core/hooks/variables.ts";
import { defuseProse, defuseSource } from "./defuse.ts";
import { cut, quoteLine, quoteMarkdown } from "./quote.ts";

/** The variables that hold what an issue's author or the agent wrote. */
const foreign = /\.(title|output)$/;

/** What is left of GitHub's 65,536 characters after the longest text that the settings allow. */
const room = 40_000;

/** A hook's comment. The repository's own words may mention people; what is filled into them cannot. */
export function fillComment(text: string, variables: Variables): string {
  const share = Math.floor(room / (text.match(/\.output/g)?.length ?? 1));
  return fill(text, variables, (value, name, before) => {
    if (!foreign.test(name)) return value;
    if (opensCode(before)) return withinCode(cut(value, share), before);
    return name.endsWith(".title") ? quoteLine(value) : quoteMarkdown(value, share);
  });
}

function opensCode(text: string): boolean {
  return text.split(/`+|~{3,}/).length % 2 === 0;
}

/** It must not be able to end the span or the block that the repository put it in. */
function withinCode(value: string, before: string): string {
  const inline = opensCode(before.slice(before.lastIndexOf("\n") + 1));
  const tame = value.replaceAll(/`|~(?=~~)/g, "'");
  return defuseSource(defuseProse(inline ? tame.replaceAll(/\s+/g, " ") : tame));
}
