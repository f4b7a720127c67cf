import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readBlockers } from "../../src/text/blockers.ts";

const url = "https://github.com/Acme/shop";
const read = (body: string) => readBlockers(body, url);

test("case 29: a mention after None is no blocker", () => {
  expect(read("## Blocked by\n\nNone. Split from #12.")).toEqual([]);
});

test("case 30: a bold line names its blockers, and no other number", () => {
  expect(read("**Blocked on:** #4, #5 (milestone 2)")).toEqual(["#4", "#5"]);
});

test.each([
  "## Blocked by\n\n- #4\n- #5\n\n## Notes\n\nSee #9",
  "###### BLOCKED BY:\r\n\r\n* [ ] #4\r\n* [x] #5\r\n",
  "\ufeff# 🚧 Blocked by\n#4\n\n#5\n\n---\n#9",
  "Blocked by\n---\n#4 and #5",
  "## 3. Depends on #4, #5",
  "## Blockers\n- **Schema:** #4\n- **API:** #5\n\n**Parent:** #1",
  "## Blocked by\n\n- Blocked by #4\n- Blocked by #5",
  "**Parent:** #1\n**Blocked by**: #4, #5\n**Blocks:** #9",
  "__Depends on__\n\n1. #4\n2. #5\n\nFor context, #9.",
  "- Blocked by:\n  - #4\n  - #5\n- Like #9",
  "blocked-by: #4,\n#5",
  "Blocked\u00a0by #4 and _#5_. Split from #12.",
  "Blocked by #4. Depends on #5.",
  "Add the form. This depends on #4 and #5. It is like #9.",
  "Part of #1. Blocked by #4, #5, blocks #9",
  "> [!NOTE]\n> Blocked by #4, #5, #4",
  "| Field | Value |\n|-|-|\n| Blocked by | #4 #5 |\n| Parent | #1 |",
  "<details><summary>Blocked by</summary>\n\n- #4\n- #5\n</details>",
  "Blocked by: https://github.com/acme/SHOP/issues/4#issuecomment-77, <https://github.com/acme/shop/pull/5>",
  "Blocked by [the schema, #9](https://github.com/acme/shop/issues/4) and acme/Shop#5",
  "Blocked by GH-4, #5, `#6`, ~~#7~~ <!-- #8 --> https://example.org/page#9",
  "## Blocked by\n<!-- such as\n\n#8 -->\n#4\n```\n#9\n```\n#5",
])("%j waits for #4 and #5", (body) => {
  expect(read(body)).toEqual(["#4", "#5"]);
});

test.each(["Depends on Other/lib.js#9", "Blocked by [#9](https://github.com/other/lib.js/issues/9)"])(
  "%j waits for another repository",
  (body) => {
    expect(read(body)).toEqual(["other/lib.js#9"]);
  },
);

test.each([
  "## Blocked by\n\n- _none_ - can start at once\n- #12 is related",
  "**Blocked by:** N/A",
  "Depends on nothing",
  "Blocked by: -",
  "## Blockers\nNo blockers, but see #3",
])("%j waits for nothing", (body) => {
  expect(read(body)).toEqual([]);
});

test.each([
  "## Blocked by\n\nThe schema work",
  "## Blocked by\n\nNo idea yet",
  "## Blocked by\n### Backend\n#4",
  "**Depends on:** the new API",
  "Blocked by the design review",
  "Blocked by `#4`",
  "Blocked by: 4",
  "Blocked by: https://gitlab.example/acme/shop/issues/4",
  "Blocked by #4\n\nDepends on: a decision",
])("%j is asked about", (body) => {
  expect(read(body)).toBe("unclear");
});

test.each([
  "",
  "Like #4",
  "```md\n## Blocked by\n#4\n```",
  "    Blocked by #4",
  "Write `Blocked by #4` there",
  "<!--\n## Blocked by\n\n#4\n-->",
  "~~Blocked by #4~~",
  "## Blocked by\n<!-- List them here -->\n## Notes\n#4",
  "### Blocked by\n\n_No response_",
  "This is no longer blocked by #4.",
  "#7 depends on #4",
  "Depends on the browser, as #4 shows.",
  "The request is\nblocked by CORS, as in #4.",
])("%j declares nothing", (body) => {
  expect(read(body)).toBeUndefined();
});

test.each(["*a", "[", "[a](", "<!--", "<a ", "`a``", "&a", "\\", "#1 ", "a/", " ", "~~a", ". Blocked by #4", "\n> a"])(
  "a body filled with %j keeps its blocker, or is asked about",
  (filler) => {
    const body = `Blocked by #4\n\nx${filler.repeat(65_000 / filler.length)}`;
    expect(read(body)).toEqual(/[\n&\\]/.test(filler) ? "unclear" : ["#4"]);
  },
);

test("however the section is written, it gives its own references and no others", async () => {
  const name = fc.mixedCase(fc.constantFrom("blocked by", "blocked on", "depends on"));
  const frame = fc.constantFrom("# _\n", "#### _:\n\n", "**_**\n", "**_:** ", "*_*: ", "_: ", "_\n===\n");
  const form = fc.constantFrom("#", "acme/shop#", "GH-", `${url}/issues/`);
  const issues = fc.uniqueArray(fc.integer({ min: 1, max: 900 }), { minLength: 1, maxLength: 8 });
  const noise = fc.constantFrom("", "Like #999.", "```\nBlocked by #999\n```", "<!-- Depends on #999 -->", "- a\n- b");
  const newline = fc.constantFrom("\n", "\r\n");
  await fc.assert(
    fc.property(name, frame, form, issues, noise, noise, newline, (name, frame, form, issues, before, after, end) => {
      const section = frame.replace("_", name) + issues.map((issue) => form + issue).join(", ");
      const body = [before, section, "## Notes", after].join("\n\n").replaceAll("\n", end);
      expect(read(body)).toEqual(issues.map((issue) => `#${issue}`));
    }),
    { seed: 1, numRuns: 300 },
  );
});
