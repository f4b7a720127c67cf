import { expect, test } from "vitest";
import { declaredIn, readBlockers } from "../../src/text/blockers.ts";
import { readParents } from "../../src/text/parent.ts";
import { quoteMarkdown } from "../../src/text/quote.ts";
import { withoutBlockers } from "../../src/text/without-blockers.ts";

const url = "https://github.com/acme/widgets";

test.each([
  "## Parent\n\n#7\n\n## What to build\n\nSee #9",
  "\ufeff## PARENT\r\n\r\n- #7\r\n",
  `## Parent PRD\n${url}/issues/7`,
  `### Parent issue\n\n[Checkout](${url}/issues/7)`,
  "Parent: #7",
  "**Parent:** Checkout (#7), after #9",
  "Parent: ACME/widgets#7",
  "| Parent | #7 |\n| --- | --- |",
  "Part of #7",
  "- part of #7.",
  "Adds the cart. Part of #7, blocked by #9.",
  "This is part of #7",
  "Sub-issue of #7",
])("%j names its parent", (body) => {
  expect(readParents(body, url)).toEqual([7]);
});

test.each([
  "`Parent: #7`",
  "```\n## Parent\n#7\n```",
  "> Part of #7",
  "## Parent\n\n> #7",
  "<!-- Parent: #7 -->",
  "~~Part of #7~~",
  "## Parent\n\nNone, though see #7",
  "## Parent\n\n## Related\n\n#7",
  "## Parent\n\n_No response_",
  "Not part of #7",
  "This is not\npart of #7",
  "#9 is part of #7",
  "Part of #7 is wrong",
  "Parent of #7",
  "Parentheses break #7",
  "Parent: other/widgets#7",
])("%j names no parent", (body) => {
  expect(readParents(body, url)).toEqual([]);
});

test.each([
  "## Blocked by\n\n- #3",
  "**Depends on:** the cart",
  "Blocked by: None",
  "Add it. This is blocked by #3.",
  `Add it. It depends on ${url}/issues/3`,
  "Blo\u200bcked by #3",
  "Bl<b></b>ocked by #3",
  "Blocked\nby #3\n\nBlockers: #4",
  "| Blocked by | #3 |\n| --- | --- |",
])("a planner's %j declares no blockers", (body) => {
  const safe = withoutBlockers(quoteMarkdown(body));

  expect(declaredIn(body, url)).toBeDefined();
  expect(readBlockers(safe, url)).toBeUndefined();
  expect(readBlockers(`${safe}\n\n## Blocked by\n\nNone`, url)).toEqual([]);
});

test("a planner's other words stay as they were", () => {
  expect(withoutBlockers("The price depends on the **region**.")).toBe("The price depends on the **region**.");
  expect(withoutBlockers("Add **it**.\n\nBlocked by #3")).toBe("Add **it**.\n\n`Blocked by` #3");
});
