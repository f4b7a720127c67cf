import { parseArgs } from "node:util";

/** The `gh` commands that a hook may run, each with the flags that it may have. */
const allowed = {
  "pr comment": ["body"],
  "pr edit": ["add-label", "remove-label", "add-reviewer", "add-assignee"],
  "issue comment": ["body"],
  "issue edit": ["add-label", "remove-label"],
} as const;

export type GhFlag = (typeof allowed)[keyof typeof allowed][number];

export interface GhCall {
  on: "pr" | "issue";
  /** The number or URL, if the call names one. */
  selector: string | undefined;
  flags: { name: GhFlag; value: string }[];
}

const options = Object.fromEntries(
  Object.values(allowed)
    .flat()
    .map((name) => [name, { type: "string", ...(name === "body" && { short: "b" }) }] as const),
);

/** Reads a `gh` call, or says what is wrong with it. Variables are filled in afterwards, so none can become a flag. */
export function readGhCall(words: string[]): GhCall | string {
  const { tokens, positionals } = parseArgs({ args: words, options, strict: false, tokens: true });
  const [program, on, verb, selector, extra] = positionals;
  const command = `${on} ${verb}`;
  if (program !== "gh" || !Object.hasOwn(allowed, command)) {
    return `must be one of: gh ${Object.keys(allowed).join(", gh ")}`;
  }

  const known: readonly GhFlag[] = allowed[command as keyof typeof allowed];
  const offer = `gh ${command} takes --${known.join(", --")}`;
  const flags: GhCall["flags"] = [];
  for (const token of tokens.filter((token) => token.kind === "option")) {
    const name = known.find((flag) => flag === token.name);
    if (!name) return `${token.rawName} is not allowed. ${offer}`;
    if (!token.value || (!token.inlineValue && token.value.startsWith("--"))) return `${token.rawName} needs a value`;
    flags.push({ name, value: token.value });
  }
  if (extra !== undefined) return `"${extra}" is one word too many`;
  if (verb === "comment" && flags.length > 1) return "must have one --body";
  return flags.length > 0 ? { on: on === "pr" ? "pr" : "issue", selector, flags } : `needs a flag. ${offer}`;
}
