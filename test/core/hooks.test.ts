import { expect, test } from "vitest";
import { readSettings } from "../../src/config/settings.ts";
import { hostTurns } from "../../src/core/hooks/firing.ts";
import { troubles } from "../../src/core/stage.ts";
import { type Deed, delegate } from "./snapshots.ts";
import { finished, Story } from "./story.ts";

function hooks(settings: object): Deed {
  return (github) => ({ ...github, settings: readSettings(JSON.stringify({ hooks: settings }), {}) });
}

function deliveredWith(settings: object) {
  const story = new Story().sees(hooks(settings), ...delegate).admits();
  story.ends(finished("approved")).checks("landed").intendsPush();
  return story.branchIs({ head: "landed", done: { 7: "landed" }, landed: [story.attempt] });
}

/** Plays the hook job, and gives the comments that it wrote. */
function act(story: Story): string[] {
  const [turn] = hostTurns(story.target);
  if (!turn) return [];
  story.put({ type: "action.finish", firing: turn.firing.id, action: turn.key });
  return [turn.action.comment ?? "", ...act(story)];
}

function fail(story: Story) {
  return story.put({
    type: "job.fail",
    job: { kind: "hook", target: story.target.id },
    problem: { code: "github_refused", detail: "No" },
  });
}

test("hooks wait for GitHub to show what they are about, and fire once", () => {
  const story = deliveredWith({ "pull-request:ready": [{ comment: "ready" }], "task:landed": [{ comment: "landed" }] });
  expect(story.due).not.toContain("hook");
  story.mirror();
  expect(act(story)).toEqual(["landed", "ready"]);
  story.hears("run").sees().mirror();
  expect(act(story)).toEqual([]);
});

test("a hook that is added later does not act on the past", () => {
  const story = deliveredWith({});
  story.mirror();
  story.sees(hooks({ "pull-request:ready": [{ comment: "a" }], "task:landed": [{ comment: "b" }] }));
  expect(story.count("hook.fired")).toBe(0);
});

test("a failure is named, fires run:failed once, and a run goes on from that action as it was mended", () => {
  const failed = { "run:failed": [{ comment: "alarm" }] };
  const story = deliveredWith({
    "pull-request:ready": [{ comment: "a" }, { comment: "b" }, { comment: "c" }],
    ...failed,
  });
  story.mirror();
  story.put({ type: "action.finish", firing: "ready-8", action: hostTurns(story.target)[0]?.key ?? "" });
  fail(story);
  expect(troubles(story.target)).toMatchObject([{ problem: { detail: "pull-request:ready, action 2: No" } }]);
  expect(act(story)).toEqual(["alarm"]);

  story
    .hears("run")
    .sees(hooks({ "pull-request:ready": [{ comment: "a" }, { comment: "B" }, { comment: "c" }], ...failed }));
  expect(act(story)).toEqual(["B", "c"]);
  expect(troubles(story.target)).toEqual([]);
});

test("an agent's action that was rewritten after it failed runs only as it is now", () => {
  const story = deliveredWith({ "pull-request:ready": [{ id: "look", agent: "Old" }, { comment: "after" }] });
  story.mirror();
  story.ends(finished("blocked"), 0, story.live[0]);
  expect(act(story)).toEqual([]);

  story.hears("run").sees(hooks({ "pull-request:ready": [{ id: "look", agent: "New" }, { comment: "after" }] }));
  const briefs = Object.values(story.target.tasks).flatMap(({ followUp }) => followUp?.brief.values ?? []);
  expect(briefs).toEqual([{ prompt: "New" }]);
  expect(story.live).toHaveLength(1);
  story.ends(finished("approved"), 0, story.live[0]);
  expect(act(story)).toEqual(["after"]);
});

test("promise 9: an agent's action in a pause does not fire the hook again", () => {
  const blocked: Deed = (github) => ({
    ...github,
    issue: { ...github.issue, linked: ["#64"] },
    blockers: { "#64": "open" },
  });
  const story = new Story().sees(hooks({ "run:paused": [{ agent: "Look around" }] }), blocked, ...delegate);
  story.ends(finished("approved"), 0, story.live[0]).sees();
  expect([story.count("attempt.queued"), story.count("hook.fired"), story.count("hook.ended")]).toEqual([1, 1, 1]);
});

test("promise 8: a stopped run takes no action", () => {
  const story = deliveredWith({ "pull-request:ready": [{ comment: "a" }] });
  story.mirror();
  const action = hostTurns(story.target)[0]?.key ?? "";
  story.hears("abort").put({ type: "action.intend", firing: "ready-8", action });
  expect([story.refusal, story.due.includes("hook")]).toEqual(["superseded", false]);
});

test.for([
  [{ command: ["gh", "pr", "merge"] }, "must be one of: gh pr comment"],
  [{ command: ["rm", "pr", "edit"] }, "must be one of"],
  [{ command: "gh pr edit" }, "must be a list of words"],
  [{ command: ["gh", "pr", "edit", "--repo", "a/b", "--add-label", "x"] }, "--repo is not allowed"],
  [{ command: ["gh", "pr", "comment", "-F", "/etc/passwd"] }, "-F is not allowed"],
  [{ command: ["gh", "pr", "edit", "--add-label", "--add-reviewer"] }, "--add-label needs a value"],
  [{ command: ["gh", "issue", "edit", 1, 2, "--add-label=x"] }, '"2" is one word too many'],
  [{ comment: "{{ isue.number }}" }, 'Did you mean "issue.number"?'],
  [{ comment: "{{ steps.later.output }}" }, "is not a variable here"],
  [{ comment: "a", agent: "b" }, "exactly one of"],
])("the action %j is a mistake in the settings", ([action, message]) => {
  expect(readSettings(JSON.stringify({ hooks: { "task:landed": [action] } }), {})).toMatchObject({
    problem: { detail: expect.stringContaining(`${message}`) },
  });
});
