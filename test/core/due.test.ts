import { expect, test } from "vitest";
import { due } from "../../src/core/due.ts";
import { fingerprint } from "../../src/core/fingerprint.ts";
import { outdated } from "../../src/core/view.ts";
import { askAgain, close } from "./snapshots.ts";
import { delivered, landed, landing, running } from "./story.ts";

test.each([
  ["a live attempt", running, ["attempt"]],
  ["a cancelled attempt, whose diff is still to be kept", () => running().sees(close), ["attempt"]],
  ["a candidate", landing, ["publish"]],
  ["a candidate of a stopped run", () => landing().sees(close), ["audit"]],
  ["a delivered target", delivered, []],
])("what is due for %s, once GitHub shows it", (_, given, jobs) => {
  const story = given();
  story.mirror();
  expect(story.due).toEqual(jobs);
});

test("the pull request is opened first, and is ready before the status says so", () => {
  const keys = landed().mirror();
  expect(keys[0]).toBe("pull-request");
  expect(keys.slice(-3)).toEqual(["check:landed", "pull-request:readiness", "status"]);
});

test.each([
  ["attempt", running],
  ["publish", landing],
])("promise 9: a job of kind %s that fails for good is not due until a writer asks", (kind, given) => {
  const story = given();
  for (const job of due(story.target, story.now).filter((job) => job.kind === kind)) {
    story.put({ type: "job.fail", job, problem: { code: "infrastructure_failed" } });
  }
  expect(story.mirror()).toContain(`problem:7:infrastructure_failed:1.${story.attempt}`);
  expect(story.due).toEqual([]);
  expect(story.sees(...askAgain).due).toContain(kind);
});

test("promise 9: a write that GitHub refuses is reported, and not repeated until a writer asks", () => {
  const story = landed();
  const refused = { key: "pull-request", fingerprint: fingerprint(outdated(story.target, story.now)[0]) };
  story.put({ type: "write.refuse", ...refused, problem: { code: "github_refused" } });
  expect(story.mirror()).toEqual(["check:landed", "problem:pull-request:github_refused:1", "status"]);
  expect(story.sees(...askAgain).mirror()).toContain("pull-request");
});
