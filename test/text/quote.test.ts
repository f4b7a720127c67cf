import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarkdown } from "../../src/text/markdown.ts";
import { cut, quoteBlock, quoteLine, quoteMarkdown } from "../../src/text/quote.ts";
import { exposure } from "./exposure.ts";

const tricks = [
  "@octocat",
  "_@acme/team_",
  "&#64;octocat",
  "![@octocat](https://example.com/a.png)",
  "Fixes #1",
  "CLOSED: acme/app#1",
  "resolves https://github.com/acme/app/issues/1",
  "fix&#101;s GH-1",
  "`closes #1`",
  "<!-- factory:end -->",
  "`<!-- factory:status -->`",
  "a <b>``@octocat`b``",
  "<details>",
  "[!WARNING]: https://example.com",
  "[^1]: hidden",
];

function expectContained(quoted: string) {
  expect(exposure(quoted)).toEqual([]);
  expect(parseMarkdown(`${quoted}\n\n# After`).children.at(-1)).toMatchObject({
    type: "heading",
    children: [{ value: "After" }],
  });
}

test.each(tricks)("%s acts only until it is quoted", (trick) => {
  expect(exposure(trick)).not.toEqual([]);
  for (const quote of [quoteMarkdown, quoteLine, quoteBlock]) expectContained(quote(trick));
});

test("ordinary Markdown is left as it is", () => {
  const markdown =
    "## Why\n\nI fixed a **bad** bug in [it](https://example.com), see #4.\n\n- `@types/node`\n\n```ts\n@sealed\n```";
  expect(quoteMarkdown(markdown)).toBe(markdown);
});

test("no mix of tricks and syntax gets out, wherever it is cut", async () => {
  const syntax = [
    "`",
    "``",
    "```",
    "~~~",
    "\n",
    "\n\n",
    "\r",
    " ",
    "    ",
    "\\",
    "*",
    "_",
    "> ",
    "- ",
    "[",
    "]",
    "(",
    ")",
    "|",
    "<",
    "<b>",
    "!",
    "@",
    "a",
    "#1",
    "fix",
    "😀",
  ];
  const piece = fc.oneof(fc.constantFrom(...tricks), fc.constantFrom(...syntax), fc.constantFrom(...syntax));
  const text = fc.array(piece, { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));

  const property = fc.property(text, fc.integer({ min: 60, max: 400 }), (markdown, length) => {
    const quoted = quoteMarkdown(markdown, length);
    expect(quoted.length).toBeLessThanOrEqual(length);
    expectContained(quoted);
    expectContained(`- ${quoteLine(cut(markdown, length))}`);
    expectContained(quoteBlock(cut(markdown, length)));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["abc", 3, "abc"],
  ["abcd", 3, "ab…"],
  ["a😀b", 3, "a…"],
  ["😀😀", 3, "😀…"],
])("%s cut to %i is %s", (text, length, expected) => {
  expect(cut(text, length)).toBe(expected);
});
