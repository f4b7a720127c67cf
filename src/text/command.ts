import { closest } from "fastest-levenshtein";
import { type Command, commandNames } from "../core/command.ts";
import { parseMarkdown } from "./markdown.ts";
import { isTangled } from "./tangle.ts";

/** `/factory` and the word after it, first on a line. Phones and editors put invisible characters before it. */
const call = /^(?:[^\S\n]|\p{Cf})*\/factory(?![\w/.-])[^\S\n]*:?[^\S\n]*([\w-]*)[:,.!]?/dgimu;

/** Quick, and true for every comment that holds a command. */
export function mayHoldCommand(body: string): boolean {
  return body.search(call) >= 0;
}

/** The command in a comment's own prose. One in a quotation, a list, code or an HTML comment is only talked about. */
export function readCommand(body: string): Command | undefined {
  if (!mayHoldCommand(body)) return undefined;
  const source = body.replaceAll(/\r\n?/g, "\n").trim();
  const calls = [...source.matchAll(call)];
  // Nothing can enclose a text's first words, so they need no parser.
  const tangled = isTangled(source);
  if (tangled && calls[0]?.index !== 0) return { name: "unclear", problem: { code: "command_buried" } };
  const [match, second] = tangled ? calls.slice(0, 1) : inProse(source, calls);
  if (!match) return undefined;
  if (second) return { name: "unclear", problem: { code: "commands_several" } };

  const word = match[1]?.toLowerCase() || "help";
  const name = commandNames.find((known) => known === word);
  if (!name) {
    const detail = `"${word.slice(0, 40)}" is not a command. Did you mean "/factory ${closest(word, commandNames)}"?`;
    return { name: "unclear", problem: { code: "command_unknown", detail } };
  }
  const text = (source.slice(0, match.index) + source.slice(match.index + match[0].length).trimStart()).trim();
  return name === "steer" && !text ? { name: "unclear", problem: { code: "steer_empty" } } : { name, text };
}

/** What a comment tells the agent, apart from its command. A steer or a question has its own way to the agent. */
export function withoutCommand(body: string): string {
  const command = readCommand(body);
  if (!command || (command.name === "unclear" && command.problem.code === "command_buried")) return body;
  return ["steer", "plan", "investigate"].includes(command.name) || command.name === "unclear" ? "" : command.text;
}

function inProse(source: string, calls: RegExpExecArray[]): RegExpExecArray[] {
  const prose = proseOf(source);
  return calls.filter((found) => {
    const slash = found.index + found[0].indexOf("/");
    return prose.some(([from, to]) => from <= slash && slash < to);
  });
}

function proseOf(source: string): [number, number][] {
  return parseMarkdown(source)
    .children.flatMap((block) => (block.type === "paragraph" || block.type === "heading" ? block.children : []))
    .filter(({ type }) => type === "text")
    .map(({ position }) => [position?.start.offset ?? 0, position?.end.offset ?? 0]);
}
