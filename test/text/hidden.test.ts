import { expect, test } from "vitest";
import { withoutHidden } from "../../src/text/hidden.ts";

test.for([
  ["a <!-- x --> b", "a  b"],
  ["\ufeff<!-- x\r\n\r\n```\r\ny\r\n```\r\n-->\r\nb", "\r\nb"],
  ["a\n\n<!-- x\n\ny", "a\n\n"],
  ["<div><!-- x\n\n`y`", "<div>"],
  ["<div>\n`<!-- x -->`\n</div>", "<div>\n``\n</div>"],
  ["a \\`<!-- x -->`", "a \\``"],
  ["`a\n\nb <!-- x --> `", "`a\n\nb  `"],
  ["a <!-- ` --> b <!-- ` -->", "a  b "],
  ["a <?x y?><![CDATA[x]]><!X y><!--> b", "a  b"],
  ["a\u200b\u202e\u2066\u00ad\u{e0041}\u200d\ufe0f\u3164\u001bb &#x200B;&#917569;&#65;", "ab &#65;"],
  ["😀\ufe0f\ufe01\u{e0100} 🏴\u{e0068}\u{e0069}\u{e007f}", "😀\ufe0f 🏴"],
  ["a\n\n[//]: # (x)\n[y]: <> 'x\nx'", "a\n\n\n"],
  ['[a][B]\n\n[b]: /c "x"\n[b]: /x', "[a][B]\n\n[b]: /c\n"],
  ["a\n\n[^1]: x y z", "a\n\n"],
  ["![x](/a \"x\") [b](/c 'x') [](x)", "![](/a) [b](/c) "],
  ['a <img alt="x > src=y" src="/a" /> <b hidden data-x=x>c</b>', 'a <img src="/a"/> <b>c</b>'],
  ['> a <a\n> title="x" href="/b">c</a>', '> a <a href="/b">c</a>'],
  ["<div x, y!>a</div>", "<div>a</div>"],
  ["```js x y\na\n```", "```js\na\n```"],
])("%j is read as %j", ([text, read]) => {
  expect(withoutHidden(text)).toBe(read);
});

test.for([
  "`<!-- a -->` and ``a ` <b c='d'> \u200b``",
  "```html\r\n<!-- a -->\u202e\r\n\r\n[a]: b\r\n```\r\n",
  "- a\n  > ~~~\n  > <!-- b -->\n  > ~~~",
  "a\n\n    <!-- b -->\n\tc\u200b",
  "a <!-- b, 1 < 2, List<T>, vec![1][0], \\<b c> and <https://example.org/a>",
  "a[^1]\n\n[^1]: b c",
  "👨‍👩‍👧 👩🏽‍💻 ❤️‍🔥 🏳️‍🌈 1️⃣ 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
  "می\u200cخواهم क्\u200dष ශ්\u200dරී 葛\u{e0100}",
])("%j stays as it is", (text) => {
  expect(withoutHidden(text)).toBe(text);
});

test("a text that is too long for the parser is still cleaned, and keeps its fenced code", () => {
  const log = `\`\`\`\n${"<!-- a -->\u200b\n".repeat(3000)}\`\`\`\n`;
  expect(withoutHidden(`a<!-- x\n\`\`\`\n-->\n${log}[//]: # (x)\n<b c="x">\u200b`)).toBe(`a\n${log}\n<b>`);
});

test.for([
  ...["<!--", "<?", "<a ", '<a b="', "\\``", "`", "![", "[", "[ ", "](", '](a "', "](a (", "[](", "*a", " ", "\u200d"],
  ...["> ", "- ", "\n", "\n> a", "\n[a]: b", "\n```", "\n[^", "<div>\n<a ", "~"],
])("a comment full of %j is cleaned", (unit) => {
  expect(withoutHidden(`<!-- secret -->\n\na ${unit.repeat(65_000 / unit.length)}`)).not.toContain("secret");
});
