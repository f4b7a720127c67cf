import { expect, test } from "vitest";
import { slots } from "../../src/core/own-words.ts";
import { view } from "../../src/core/view.ts";
import { withSection } from "../../src/github/markers.ts";
import { parseMarkdown } from "../../src/text/markdown.ts";
import { render } from "../../src/text/render.ts";
import { finished, running, type Story } from "../core/story.ts";

function bodyOf({ target }: Story, slot: string, own: string) {
  const surfaces = view({ ...target, settings: { ...target.settings, templates: { [slot]: own } } });
  const bodies = surfaces.flatMap((surface) => ("body" in surface ? [surface.body] : []));
  return render(bodies.find(({ template }) => template === slot) ?? expect.unreachable());
}

function pullRequest(own: string, summary = "Added {{ issue }}") {
  const story = running().ends(finished("approved", { summary }));
  return bodyOf(
    story.branchIs({ head: "landed", done: { 7: "landed" }, landed: [story.attempt] }),
    "pull-request",
    own,
  );
}

const everyVariable = (slot: keyof typeof slots) => slots[slot].map((name) => `{{ ${name} }}`).join("\n\n");

test("a pull request has the repository's words after the Closes lines, filled once", () => {
  expect(pullRequest("## For #{{issue}}\n\n{{ reports }}")).toMatch(/^Closes #7\n.*## For #7\n\nAdded {{ issue }}/s);
  expect(pullRequest(everyVariable("pull-request"), "Done")).not.toContain("{{");
});

test("a problem keeps its cause and fix", () => {
  const comment = bodyOf(running().ends(finished("blocked")), "problem", "See the runbook for {{ code }}.");
  expect(comment).toMatch(/cannot go on.*\*\*Next:\*\*.*\n\nSee the runbook for agent_blocked\.$/s);
});

test.each(["human-task", "hand-off"] as const)("%s still tags its person", (template) => {
  const values = { issue: 8, target: 7, branch: "factory/issue-7", people: ["ada"], person: "ada" };
  expect(render({ template, values, own: everyVariable(template) })).toMatch(/^@ada.*\n\n8\n\n7\n\nfactory\/issue-7$/);
});

test.each([
  "<!-- factory:end -->\n<!-- factory:begin -->",
  "Fixes #{{ issue }}, closes #9",
  "```\n{{ reports }}",
  "<!-- {{ reports }}",
  "<pre>",
  "{{ reports }}".repeat(300),
])("the template %j breaks nothing around it", (own) => {
  const body = withSection("", pullRequest(own, "word ".repeat(4000)));
  expect(body.match(/<!-- factory:\w+|(?:closes|fixes) #\d/gi)).toEqual([
    "<!-- factory:begin",
    "Closes #7",
    "<!-- factory:end",
  ]);
  expect(parseMarkdown(body).children.at(-1)).toMatchObject({ type: "html", value: "<!-- factory:end -->" });
  expect(body.length).toBeLessThan(65_536);
});
