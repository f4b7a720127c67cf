import { expect, test } from "vitest";
import { readCommand, withoutCommand } from "../../src/text/command.ts";
import { quoteMarkdown } from "../../src/text/quote.ts";
import { isTangled } from "../../src/text/tangle.ts";

const filled = (unit: string) => `www.a.b ${unit.repeat(65_000 / unit.length)}x`;

test.for(["]", "*a_", "[a](", "~~a", "\n- a", "\n> ", "\\", "!", "] many plain words", "\n|a|b|\n|-|-|"])(
  "a comment full of %j is never parsed, and loses neither its command nor its words",
  (unit) => {
    const text = filled(unit);
    expect(isTangled(text)).toBe(true);
    expect(readCommand(`/factory steer ${text}`)).toEqual({ name: "steer", text });

    const buried = `${text}\n\n/factory abort`;
    expect(readCommand(buried)).toEqual({ name: "unclear", problem: { code: "command_buried" } });
    expect(withoutCommand(buried)).toBe(buried);
    expect(quoteMarkdown(text.slice(0, 45_000), 60_000)).toBe(`\`\`\`text\n${text.slice(0, 45_000)}\n\`\`\``);
  },
);

test("ordinary Markdown of GitHub's greatest length is parsed", () => {
  const table = `| Name | Meaning |\n| --- | --- |\n${"| `a_name` | What it **means**, at some length |\n".repeat(10)}`;
  const section = `## A part\n\n${"See [the page](https://example.com), and `code`. ".repeat(8)}\n\n- One\n- Two\n\n${table}\n`;
  expect(isTangled(section.repeat(80).slice(0, 65_536))).toBe(false);
});
