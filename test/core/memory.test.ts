import { expect, test } from "vitest";
import { attemptOf } from "../../src/core/lookup.ts";
import { readCall } from "../../src/core/memory/call.ts";
import { scopes } from "../../src/core/memory/entry.ts";
import { hasEarned, whyUntrusted } from "../../src/core/memory/lessons.ts";
import { checksShown, homeOf, seenBy } from "../../src/core/memory/scopes.ts";
import { delegate, issueHas } from "./snapshots.ts";
import { finished, landed, landing, leaving, running, Story } from "./story.ts";

test.each([
  [["read"], { action: "read", scope: undefined }],
  [["READ", "Task"], { action: "read", scope: "task" }],
  [["search", "how", "to test"], { action: "search", query: "how to test" }],
  [["commit", "task", "a\r\nb", "c"], { action: "commit", scope: "task", text: "a\nb c" }],
  [["learn", "agent", "a"], { action: "learn", scope: "agent", text: "a" }],
  [["commit", "agent", "a"], expect.stringContaining("read-only")],
  [["commit", "task", "a".repeat(1001)], expect.stringContaining("at most 1000")],
  ...[[], ["read", "other"], ["search", " "], ["commit", "task"], ["learn", "task", "a"]].map(
    (words): [string[], object] => [words, expect.stringContaining("Usage")],
  ),
])("the command's arguments, row %#", (words, call) => {
  expect(readCall(words)).toEqual(call);
});

test.each([
  ["is at work", running, false],
  ["was blocked", () => running().ends(finished("blocked")), false],
  ["waits to land", landing, false],
  ["has landed", landed, true],
])("whether a lesson counts when its attempt %s", (_, tell, counts) => {
  const { target } = tell();
  expect(hasEarned(target, Object.keys(target.attempts)[0])).toBe(counts);
});

test.each([
  [true, undefined],
  [false, expect.stringContaining("without write access")],
])("lessons leave an issue only if a writer opened it: %s", (byWriter, reason) => {
  const { target, attempt } = new Story().sees(issueHas({ byWriter }), ...delegate);
  expect(whyUntrusted(target, attemptOf(target, attempt))).toEqual(reason);
});

test("a second pass sees all six scopes of the first, and another target only the shared two", () => {
  const story = running();
  const first = attemptOf(story.target, story.attempt);
  const { target, attempt } = story.ends(finished("partial", leaving("Tests")));
  const stubs = scopes.map((scope) => ({ id: scope, at: 0, ...homeOf(target, first, scope) }));
  expect(stubs.filter(seenBy(target, attemptOf(target, attempt)))).toEqual(stubs);
  const elsewhere = seenBy({ ...target, id: "1-99" }, { ...first, id: "another" });
  expect(stubs.filter(elsewhere).map(({ id }) => id)).toEqual(["agent", "repository"]);
});

test("the integration scope says what the checks showed", () => {
  const { target } = landing().checks("c".repeat(40), "flaky");
  expect(checksShown(target)).toMatchObject([{ scope: "integration", text: expect.stringContaining("flaky") }]);
});
