import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { maxLineBytes } from "../../src/computers/computer.ts";
import { maxSettingsBytes } from "../../src/config/settings.ts";
import { mostFileMb } from "../../src/core/guard-settings.ts";
import { limits } from "../../src/core/limits.ts";
import { mostSubIssues } from "../../src/core/snapshot.ts";
import { candidateLimits, mebibyte } from "../../src/git/limits.ts";
import { maxImageBytes } from "../../src/github/images/download.ts";
import { readLimits } from "../../src/github/reads/allowance.ts";
import { guessesPerMinute } from "../../src/server/dashboard/password.ts";
import { markdownLimits } from "../../src/text/tangle.ts";

/** A figure that its file keeps to itself: the number, or the product, after these words. */
function figureIn(file: string, before: string) {
  const [, after = ""] = readFileSync(file, "utf8").split(before);
  const [product = "missing"] = /(?<=^(?:: number)?[ :=]+)\d[\d_ *]*/.exec(after) ?? [];
  return product.split("*").reduce((all, factor) => all * Number(factor.replaceAll("_", "")), 1);
}

const inCode = {
  "A webhook's body": figureIn("src/server/webhooks.ts", "const maxBytes"),
  "Wrong dashboard passwords from one address, in a minute": guessesPerMinute,
  "`.github/factory.yml`, or a file in `.github/factory/`": maxSettingsBytes,
  "A repository's prompt": figureIn("src/config/own-words.ts", ", prompts"),
  "A repository's template": figureIn("src/config/own-words.ts", "{ templates"),
  "Sub-issues of a target, nested and closed ones included": mostSubIssues,
  "Linked blockers of one issue": figureIn("src/github/snapshot-query.ts", "blockedBy(first"),
  "Blockers outside the target that its texts name": figureIn("src/github/blockers.ts", "const mostLookedUp"),
  "Mentions searched for issues that name the target as their parent": figureIn(
    "src/github/snapshot-query.ts",
    "mentions: timelineItems(last",
  ),
  "Reviews in one follow-up": figureIn("src/github/reviews.ts", "const mostReviews"),
  "Approvals, dismissals and requests for changes on one pull request": figureIn(
    "src/github/reviews.ts",
    "const mostVerdicts",
  ),
  Lines: markdownLimits.lines,
  "Marks that open a list item or a quote": markdownLimits.listMarks,
  "Characters of such marks and their indents before one line": markdownLimits.indent,
  "Backslashes and ampersands": markdownLimits.escapes,
  "Inline marks times length, summed over paragraphs": markdownLimits.searches,
  "Its patch, with its LFS content": candidateLimits.patchBytes,
  "Its added and changed files together": candidateLimits.expandedBytes,
  "Its files, or its folders": candidateLimits.paths,
  "One path": candidateLimits.pathLength,
  "One file outside Git LFS": mostFileMb * mebibyte,
  "A task's result, as JSON": limits.resultCharacters,
  "An investigation's report, as JSON": figureIn("src/agents/answer.ts", "const maxLength"),
  "One line of an agent's stream": maxLineBytes,
  "An attempt's stored transcript": figureIn("src/steps/transcript.ts", "const maxLength"),
  "The log of a setup command or check that failed": figureIn("src/steps/run-recipe.ts", ", failed"),
  "The log of one that passed": figureIn("src/steps/run-recipe.ts", "{ passed"),
  "Earlier tasks' hand-overs together": figureIn("src/agents/context.ts", "const handoffsRoom"),
  "Reports in an investigation's prompt together": figureIn("src/agents/inquiry-context.ts", "const evidenceRoom"),
  "A review's body": figureIn("prompts/review-v1.md", "review.body | cut"),
  "A comment in a review": figureIn("prompts/review-v1.md", "remark.body | cut"),
  "The output of one failed CI check": figureIn("prompts/ci-v1.md", "failure.output | tail"),
  "One image": maxImageBytes,
  "Images together": figureIn("src/github/images/images.ts", "const maxTotalBytes"),
  "A request to the model": figureIn("src/gateway/gateway.ts", "const maxRequestBytes"),
  "An answer from GitHub": figureIn("src/gateway/github.ts", "const maxAnswerBytes"),
  "Requests to GitHub by one attempt": readLimits.perAttempt,
  "Requests to GitHub by an installation's agents, in an hour": readLimits.perHour,
};

test("each figure in docs/limits.md is the code's", () => {
  const rows = readFileSync("docs/limits.md", "utf8").matchAll(/^\| ([^|]+) \| (\d[\d,]*)( MiB)?/gm);
  const stated = Array.from(rows, ([, what, digits = "", unit]) => [
    what,
    Number(digits.replaceAll(",", "")) * (unit ? mebibyte : 1),
  ]);
  expect(Object.fromEntries(stated)).toEqual(inCode);
});
