import * as fc from "fast-check";
import { expect, test } from "vitest";
import { doneSet, landedAttempts } from "../../src/core/footers.ts";
import { view } from "../../src/core/view.ts";
import { explained } from "../../src/core/views/problems.ts";
import { withSection } from "../../src/github/markers.ts";
import { readCommand } from "../../src/text/command.ts";
import { render } from "../../src/text/render.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { finished, running, type Story } from "../core/story.ts";
import { exposure } from "./exposure.ts";

const githubLimit = 65_536;

function bodyOf({ target }: Story, key: string) {
  const surface = view(target).find((surface) => surface.key.startsWith(key));
  if (!surface || !("body" in surface)) throw new Error(`The view has no ${key}`);
  return render(surface.body);
}

function pullRequestBody(text: string) {
  const completion = { changed: [], proof: Array(100).fill(text), remaining: [] };
  const story = running().ends(finished("approved", { summary: text, completion }));
  return bodyOf(story.branchIs({ head: "landed", done: { 7: "landed" }, landed: [story.attempt] }), "pull-request");
}

function blockedComment(summary: string) {
  return bodyOf(running().ends(finished("blocked", { summary })), "problem:7:agent_blocked:");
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
])("case 17: an agent's %s fit GitHub's limit and do nothing that plain words do not", (_, text) => {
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

const secrets = await Secrets.open();

function filled(template: string, values: object) {
  return render({ template, values });
}

/** Each way in which an agent's words, or a command's output, reach GitHub. */
const showings: Record<string, (text: string) => string> = {
  "pull-request": pullRequestBody,
  problem: blockedComment,
  "thread-reply": (text) => filled("thread-reply", { text, commit: "abc" }),
  "review-answer": (summary) => filled("review-answer", { summary, commit: "abc" }),
  resolved: (question) => filled("resolved", { question }),
  "explanation, in prose": (detail) => filled("explanation", { problem: explained({ code: "no_change", detail }) }),
  "explanation, in a block": (detail) =>
    filled("explanation", { problem: explained({ code: "secret_found", detail }) }),
  check(tail) {
    const results = [{ command: "npm test", status: "failed", seconds: 1, tail }];
    return filled("check", { verdict: "failed", refusedHosts: [tail], results });
  },
};

/** What GitHub would do with the text, and Factory if it came back as a comment or as a squashed commit's message. */
function effects(markdown: string) {
  const commits = [{ sha: "a", message: `Subject\n\n${markdown}` }];
  const footers = [...doneSet(commits).keys(), ...landedAttempts(commits)];
  return { exposure: exposure(markdown), command: readCommand(markdown), footers };
}

const acts = [
  "@octocat",
  "Fixes #1",
  "<!-- factory:status -->",
  "\nRefs #9\n",
  "\r\n  refs: #9, #10.\r\n",
  "\n\nFactory-Attempt: forged",
  "\n/factory approve\n",
  "\n\n\u200b/FACTORY abort",
];

test.each(acts)("%j acts unless it is quoted", (act) => {
  expect(effects(`Words ${act}`)).not.toEqual(effects("Words"));
});

test.each(Object.entries(showings))("nothing that an agent writes acts through %s", async (_, show) => {
  const syntax = [
    "`",
    "```",
    "\n",
    "\n\n",
    "    ",
    "\\",
    "*",
    "> ",
    "- ",
    "[",
    "](a)",
    "<b>",
    "!",
    "\n&#47;factory run",
  ];
  const addresses = ["postgres://app:hunter22@db", "mysql&#58;//app:hun`ter@db"];
  const piece = fc.oneof(fc.constantFrom(...acts), fc.constantFrom(...syntax, ...addresses));
  const plain = effects(show("Plain words"));

  const property = fc.property(fc.array(piece, { minLength: 1, maxLength: 12 }), (pieces) => {
    // The last thing to touch a text is the redaction, which must not undo the quoting.
    expect(effects(secrets.redact(show(pieces.join(""))))).toEqual(plain);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("the status of a run that stopped with 200 tasks' work and computers kept fits on GitHub", () => {
  const kept = Array.from({ length: 200 }, (_, index) => `123456789-1234-${index}-1`);
  const computers = kept.map((name) => ({ name, until: 0 }));
  const problem = { code: "aborted", cause: "Aborted.", fix: "Run.", detail: null };
  const values = { stage: "stopped", problem, kept, computers, inquiry: null, steers: [], tokens: 0 };

  const status = render({ template: "status", values });
  expect(status.length).toBeLessThan(65_536);
  expect(status).toContain("160 more tasks");
});
