import { expect, test } from "vitest";
import { readParents } from "../../src/text/parent.ts";
import { possibleParents } from "../../src/text/possible-parents.ts";

const url = "https://github.com/acme/widgets";

test.each([
  "## PARENT\r\n\r\n<!-- Which? -->\r\n\r\n- #7",
  `### Parent issue\n\n[Checkout](${url}/issues/7)`,
  "Parent: ACME/widgets#7",
  "See #1, #2, #3 and #4. This is part of #7",
  "Child of #7",
  "Sub-issue of #7",
  "Subtask of GH-7",
])("intake does not miss the parent in %j", (body) => {
  expect(readParents(body, url)).toEqual([7]);
  expect(possibleParents(body, url)).toContain(7);
});

test.each([
  ["```\nParent: #7\n```", [7]],
  ["See #7", []],
  ["The parent process hangs", []],
  ["Parent: other/widgets#7", []],
])("intake parses no Markdown, and takes %j for a possible child of %j", (body, parents) => {
  expect(possibleParents(body, url)).toEqual(parents);
});
