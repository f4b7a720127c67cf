import { expect, test } from "vitest";
import { limits } from "../../src/core/limits.ts";
import { noUsage } from "../../src/core/usage.ts";
import { askAgain, delegate } from "./snapshots.ts";
import { finished, landed, landing, leaving, running, Story } from "./story.ts";

const timedOut = { kind: "failed", problem: { code: "attempt_timed_out" } } as const;

function conflicts(story: Story) {
  return story.put({ type: "candidate.refuse", attempt: story.attempt, problem: { code: "candidate_conflicts" } });
}

test.each([
  ["no_change", finished("approved"), 0],
  ["agent_blocked", finished("blocked"), 1],
  ["attempt_timed_out", timedOut, 1],
])("promise 10: %s gives a comment, and no retry or pull request", (code, ending, paths) => {
  const story = running().ends(ending, paths).sees();
  expect(story.task.problem?.code).toBe(code);
  expect(story.mirror()).toEqual([`problem:7:${code}:1.${story.attempt}`, "status"]);
  expect(story.due).toEqual([]);
});

test.each([
  ["partial", (story: Story) => story.ends(finished("partial", leaving("Tests")))],
  ["changes_requested", (story: Story) => story.ends(finished("changes_requested"))],
  ["a conflict", (story: Story) => conflicts(story.ends(finished("approved")))],
])("promise 9: %s is reworked up to the cap, which only a writer renews", (_, pass) => {
  const story = running();
  for (let count = 0; count < 20 && story.live.length > 0; count++) pass(story);
  expect(story.sees().count("attempt.queued")).toBe(limits.passesPerTask);
  expect(story.task.problem?.code).toBe("passes_spent");

  const last = story.attempt;
  story.sees(...askAgain);
  expect(story.target.attempts[story.attempt]?.after).toBe(last);
});

test("promise 7: an attempt that never got a computer does not hide the work before it", () => {
  const story = running();
  const first = story.attempt;
  story.ends(finished("partial", leaving("Tests")));
  story.put({ type: "attempt.end", attempt: story.attempt, ending: timedOut, change: undefined, usage: noUsage });
  story.sees(...askAgain);
  expect(story.target.attempts[story.attempt]?.after).toBe(first);
});

test("promise 7: a footer on the branch completes a task whose push was never recorded", () => {
  const story = landing();
  story.put(story.reading({ head: "landed", done: { 7: "landed" }, landed: [story.attempt], fork: "base" }));
  expect(story.task.phase).toBe("done");
  expect(story.checks("landed").due).toEqual(["mirror"]);
});

test.each([
  ["its footer", 7, 0],
  ["only another issue's footer", 4, 1],
])("a branch that holds %s at the start", (_, issue, attempts) => {
  const story = new Story().unseen(...delegate);
  story.put(story.reading({ head: "old", done: { [issue]: "old" }, landed: [], fork: "base" }));
  expect(story.live).toHaveLength(attempts);
  expect(story.mirror().includes("pull-request")).toBe(attempts === 0);
});

test("a commit that a person removed does not come back, and is done afresh when a writer asks", () => {
  const story = landed().branchIs({ head: "rewritten", done: {} });
  expect(story.task.problem?.code).toBe("commit_removed");
  expect(story.due).toEqual(["mirror"]);

  story.sees(...askAgain);
  expect(story.target.attempts[story.attempt]).toMatchObject({ after: undefined, ending: undefined });
});
