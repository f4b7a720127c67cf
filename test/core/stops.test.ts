import { describe, expect, test } from "vitest";
import { view } from "../../src/core/view.ts";
import {
  askAgain,
  assign,
  close,
  issueHas,
  label,
  maintainer,
  outsider,
  pullRequestIs,
  reopen,
  repositoryHas,
  teammate,
  unassign,
  unlabel,
} from "./snapshots.ts";
import { delivered, finished, landed, landing, running } from "./story.ts";

describe.each([
  { code: "issue_closed", deed: close, undo: reopen },
  { code: "label_removed", deed: unlabel, undo: label(outsider) },
  { code: "operator_changed", deed: assign(teammate), undo: unassign(teammate) },
  { code: "operator_changed", deed: unassign(maintainer), undo: assign(maintainer, outsider) },
  { code: "issue_adopted", deed: issueHas({ hasParent: true }), undo: issueHas({ hasParent: false }) },
  { code: "repository_archived", deed: repositoryHas({ archived: true }), undo: repositoryHas({ archived: false }) },
])("a stop for $code", ({ code, deed, undo }) => {
  test("promise 10: cancels the attempt, and says why and what to do", () => {
    const { target, attempt } = running().sees(deed);
    expect(target.attempts[attempt]?.cancelled).toBe(true);
    expect(view(target)).toMatchObject([{ body: { values: { problem: { code, fix: expect.any(String) } } } }]);
  });

  test("promise 8: outlasts its cause, until a writer asks", () => {
    const story = running().sees(deed).ends({ kind: "aborted" }).sees(undo).put({ type: "tick" });
    expect(story.target.run.status).toBe("stopped");
    expect(story.live).toEqual([]);
    expect(story.sees(...askAgain).live).toHaveLength(1);
  });
});

test("promise 8: closing the pull request stops the run, and reopening it starts nothing", () => {
  const story = delivered().sees(pullRequestIs("closed")).sees(pullRequestIs("open"));
  expect(story.target.run).toMatchObject({ status: "stopped", problem: { code: "pull_request_closed" } });
});

test("after a closed pull request, asking again opens another with no new attempt", () => {
  const story = delivered()
    .sees(pullRequestIs("closed"))
    .sees(...askAgain);
  expect(story.live).toEqual([]);
  expect(story.mirror()).toContain("pull-request");
});

test("promise 8: a pull request that was closed before its receipt stops the run too", () => {
  const story = landed().sees(pullRequestIs("closed"));
  expect(story.target.run).toMatchObject({ status: "stopped", problem: { code: "pull_request_closed" } });
  expect(story.mirror()).not.toContain("pull-request");
});

test("promise 8: an asking from before the pull request's closing does not undo it", () => {
  const story = delivered().sees(...askAgain, (snapshot, at) => pullRequestIs("closed")(snapshot, at + 1000));
  expect(story.target.run).toMatchObject({ status: "stopped", problem: { code: "pull_request_closed" } });
});

test("promise 8: a merge ends the target, whoever asks", () => {
  const story = delivered()
    .sees(pullRequestIs("merged"), close)
    .sees(reopen, ...askAgain);
  expect(story.target.run.status).toBe("merged");
  expect(story.count("run.started")).toBe(1);
});

test("promise 8: once stopped, no attempt starts", () => {
  const story = running().sees(close);
  story.put({ type: "attempt.start", attempt: story.attempt, base: "base", prompt: "deliver" });
  expect(story.refusal).toBe("stopped");
});

test.each([
  ["stopped", close],
  ["merged", pullRequestIs("merged")],
])("promise 8: once %s, nothing is pushed and no pull request is opened", (_, deed) => {
  expect(landing().sees(deed).intendsPush().refusal).toBe("stopped");
  const story = landed().sees(deed);
  expect(story.put({ type: "write.intend", key: "pull-request" }).refusal).toBe("stopped");
  expect(story.mirror()).toEqual(["status"]);
});

test("promise 7: work that finishes after a stop lands when a writer asks, with no new attempt", () => {
  const story = running().sees(unlabel).ends(finished("approved"));
  expect(story.due).not.toContain("publish");
  expect(story.sees(label()).due).toContain("publish");
  expect(story.count("attempt.queued")).toBe(1);
});

test("promise 7: a restart waits for the cancelled attempt's diff, and goes on from it", () => {
  const story = running();
  const first = story.attempt;
  expect(story.sees(unlabel).sees(label()).live).toEqual([first]);
  story.ends({ kind: "aborted" });
  expect(story.target.attempts[story.attempt]).toMatchObject({ after: first, cancelled: false });
});
