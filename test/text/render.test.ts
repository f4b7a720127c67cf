import { expect, test } from "vitest";
import { view } from "../../src/core/view.ts";
import { withSection } from "../../src/github/markers.ts";
import { render } from "../../src/text/render.ts";
import { finished, running, type Story } from "../core/story.ts";
import { exposure } from "./exposure.ts";

const githubLimit = 65_536;

function bodyOf({ target }: Story, key: string) {
  const surface = view(target).find((surface) => surface.key === key);
  if (!surface || !("body" in surface)) throw new Error(`The view has no ${key}`);
  return render(surface.body);
}

function pullRequestBody(text: string) {
  const completion = { changed: [], proof: Array(100).fill(text), remaining: [] };
  const story = running().ends(finished("approved", { summary: text, completion }));
  return bodyOf(story.branchIs({ head: "landed", done: { 7: "landed" }, landed: [story.attempt] }), "pull-request");
}

function blockedComment(summary: string) {
  return bodyOf(running().ends(finished("blocked", { summary })), "problem:7:agent_blocked:1");
}

test.each([
  ["emoji", "😀".repeat(100_000)],
  ["characters that need escaping", "[".repeat(100_000)],
  ["backticks", "`".repeat(100_000)],
  ["mentions and keywords", "@a fix #1 ".repeat(10_000)],
  ["text that grows, then a long code span", `${"<a>_\n".repeat(3000)}\n\`${"@octocat ".repeat(500)}\``],
  ["an open fence", `\`\`\`\n${"@octocat <!-- factory:end -->\n".repeat(5000)}`],
  ["nested quotes", `${">".repeat(15_000)} @octocat`],
  ["nested lists", `${"- ".repeat(9000)}@octocat`],
  ["nested emphasis", `${"*".repeat(9000)}@octocat${"*".repeat(9000)}`],
])("an agent's %s fit GitHub's limit and do nothing that plain words do not", (_, text) => {
  const body = pullRequestBody(text);
  expect(withSection("", body).length).toBeLessThan(githubLimit);
  expect(body).toMatch(/^Closes #7\n/);
  expect(body).not.toMatch(/\p{Surrogate}/u);
  expect(exposure(body)).toEqual(exposure(pullRequestBody("Plain words")));

  const comment = blockedComment(text);
  expect(comment.length).toBeLessThan(githubLimit);
  expect(exposure(comment)).toEqual(exposure(blockedComment("Plain words")));
});

test("template syntax in an agent's text stays text", () => {
  expect(pullRequestBody("{{ issue }} {% if %}")).toContain("{{ issue }} {% if %}");
});
