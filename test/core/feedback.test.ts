import { expect, test } from "vitest";
import type { Review } from "../../src/core/feedback.ts";
import { stageOf } from "../../src/core/stage.ts";
import { type Family, family, settingsAre, sub } from "./family.ts";
import { type Deed, repositoryHas } from "./snapshots.ts";
import { finished } from "./story.ts";

function ready(...deeds: Deed[]) {
  const story = family(...deeds).delivers(7);
  story.mirror();
  return story;
}

function requestsChanges(id: number, fields: Partial<Review> = {}): Deed {
  return (snapshot, at) => {
    const { reviews, ci } = snapshot.feedback ?? { reviews: [], ci: { head: "", failures: [] } };
    const remarks = [{ thread: id + 1000, path: "greet.ts", line: 3, body: `Remark ${id}` }];
    const review = { id, author: "teammate", at, body: `Review ${id}`, remarks, ...fields };
    return { ...snapshot, feedback: { ci, reviews: [...reviews, review] } };
  };
}

function ciFails(story: Family, onBase = false) {
  const ci = { head: story.target.branch.head ?? "", failures: [{ name: "lint", output: "1 error", onBase }] };
  return story.sees(repositoryHas({ feedback: { reviews: [], ci } }));
}

function baseConflicts(story: Family, head: string) {
  story.now += 1000;
  story.unseen(repositoryHas({ base: { branch: "main", head } }));
  return story.put(story.reading({ ...story.target.branch, conflictsWith: head }));
}

function finishFollowUp(story: Family) {
  return story.delivers(story.working[0] ?? "none");
}

test("a review becomes one follow-up; the draft lasts while it works; threads are answered, then review is asked for", () => {
  const story = ready().sees(requestsChanges(1));
  expect(story.prompt("review-1")).toMatch(/Review 1.*Thread 1001, on greet.ts, line 3\s+Remark 1/s);
  expect(story.surface("pull-request:readiness")).toMatchObject({ ready: false });
  story.mirror();

  story.answers("review-1", finished("approved", { replies: [{ thread: 1001, text: "Renamed" }] })).lands();
  expect(story.reads("thread:review-1:1001")).toContain("Renamed");
  expect(story.mirror().slice(-5, -1)).toEqual([
    "pull-request:readiness",
    "thread:review-1:1001",
    "answer:review-1",
    "review-request:review-1",
  ]);
  expect([story.sees().working, story.mirror()]).toEqual([[], []]);
});

test("case 5: 300 reviews are one follow-up at a time", () => {
  const story = ready();
  for (let id = 1; id <= 300; id++) story.sees(requestsChanges(id));
  expect(story.working).toEqual(["review-1"]);
  expect(finishFollowUp(story).working).toEqual(["review-2"]);
  expect(story.prompt("review-2")).toContain("Remark 300");
  expect(finishFollowUp(story).sees().count("attempt.queued")).toBe(3);
});

test("promise 9: a reviewer who never stops runs into the cap on attempts", () => {
  const story = ready();
  for (let id = 1; id <= 60 && story.sees(requestsChanges(id)).working.length > 0; id++) finishFollowUp(story);
  expect([story.count("attempt.queued"), story.troubles]).toEqual([50, ["#7 attempts_spent"]]);
});

test("a review that is dismissed before its turn is not worked on", () => {
  const story = ready().sees(requestsChanges(1)).sees(requestsChanges(2));
  story.sees(repositoryHas({ feedback: { reviews: [], ci: { head: "", failures: [] } } }));
  expect(finishFollowUp(story).working).toEqual([]);
});

test("a review that the agent disagrees with is answered, with nothing pushed", () => {
  const story = ready().sees(requestsChanges(1));
  story.answers("review-1", finished("approved", { summary: "It is right as it is" }), 0);
  expect(story.reads("answer:review-1")).toMatch(/changed nothing.*It is right as it is/s);
  expect(stageOf(story.target)).toBe("ready");
});

test.for([
  ["the pull request", { on: 8, where: "pull request" }],
  ["a sub-issue that is done", { on: 10, where: "sub-issue" }],
] as const)("a steer on %s becomes one follow-up", ([, where]) => {
  const story = family(sub(10)).delivers(10);
  story.mirror();
  const [task = ""] = story.hears("steer", where).working;
  expect(story.prompt(task)).toContain("Use tabs");
  story.put({ type: "attempt.start", attempt: story.attemptAt(task), base: "base", prompt: "" });
  expect(finishFollowUp(story).sees().working).toEqual([]);
});

test("promise 9: a CI that always fails gets two repairs, and one more each time that a writer asks", () => {
  const story = ciFails(ready());
  expect(story.prompt(story.working[0] ?? "")).toMatch(/lint.*1 error/s);
  ciFails(finishFollowUp(ciFails(finishFollowUp(story))));
  expect([story.working, story.troubles]).toEqual([[], ["#7 ci_still_red"]]);
  expect(story.surface("pull-request:readiness")).toMatchObject({ ready: false });
  expect(ciFails(finishFollowUp(story.asks())).working).toEqual([]);
  expect(story.count("attempt.queued")).toBe(4);
});

test("a repair that changes nothing is not tried again, and a green rerun ends the matter", () => {
  const story = ciFails(ready());
  story.answers(story.working[0] ?? "", finished("approved"), 0);
  expect([story.working, story.troubles]).toEqual([[], ["#7 ci_still_red"]]);
  expect(stageOf(story.sees(repositoryHas({ feedback: undefined })).target)).toBe("ready");
});

test.for<[string, () => Family]>([
  ["the base is red as well", () => ciFails(ready(), true)],
  ["a person pushed last", () => ciFails(ready().personPushes(7).checks("by-hand", "passed"))],
  ["repairs are off", () => ciFails(ready(settingsAre({ limits: { ciRepairs: 0 } })))],
])("CI is left alone when %s", ([, tell]) => {
  expect([tell().working, stageOf(tell().target)]).toEqual([[], "ready"]);
});

test("promise 9: conflicts are resolved three times, and then when a writer asks", () => {
  const story = ready();
  for (const head of ["b1", "b2", "b3"]) {
    expect(baseConflicts(story, head).working).toEqual([`merge-1-${head}`]);
    expect(stageOf(finishFollowUp(story).target)).toBe("ready");
  }
  expect(baseConflicts(story, "b4").troubles).toEqual(["#7 conflicts_remain"]);
  expect(story.asks().working).toEqual(["merge-2-b4"]);
});

test("git's own try at a merge costs the agent no pass, and is not told as the agent's", () => {
  const story = baseConflicts(ready(settingsAre({ limits: { passesPerTask: 1 } })), "b1");
  story.answers("merge-1-b1", finished("changes_requested"));
  expect(story.working).toEqual(["merge-1-b1"]);
  expect(story.prompt("merge-1-b1")).toContain("conflicts that git could not resolve");
  expect(story.prompt("merge-1-b1")).not.toContain("The agent said");
  story.answers("merge-1-b1", finished("changes_requested"));
  expect(story.troubles).toEqual(["#7 passes_spent"]);
});

test("a standalone pull request's body keeps its summary first, and tells of each follow-up below", () => {
  const story = ciFails(ready());
  const start = /^Closes #7\n\nAdded a greeting\n.*\n\n### Follow-up: Repair what CI found\n\n/s;
  expect(story.reads("pull-request")?.split(start)[1]).toMatch(/^_Not finished yet._\n\n### What Factory checked/);
  story.answers(story.working[0] ?? "", finished("approved", { summary: "Mended the lint" })).lands();
  expect(story.reads("pull-request")?.split(start)[1]).toMatch(/^Mended the lint\n/);
  expect(story.reads("pull-request")).not.toContain("### Tasks");
});

test.each([
  ["waits for a computer", (story: Family) => story],
  ["is at work", (story: Family) => story.put({ type: "attempt.admit", attempt: story.live[0] })],
  ["waits to land", (story: Family) => story.answers("merge-1-b1", finished("approved"))],
])("promise 5: another base has the head checked again, and ends a merge of the old one that %s", (_, advance) => {
  const story = advance(baseConflicts(ready(), "b1"));
  story.unseen(repositoryHas({ base: { branch: "next", head: "n1" } }));
  story.put(story.reading({ ...story.target.branch, fork: "n0", conflictsWith: undefined }));
  for (const attempt of story.live) {
    expect(story.target.attempts[attempt].cancelled).toBe(true);
    story.ends({ kind: "aborted" }, 0, attempt);
  }
  expect([Object.keys(story.target.tasks), story.live, story.target.branch.fork]).toEqual([["7"], [], "n0"]);
  expect(story.due).toContain("publish");
  expect(stageOf(story.checks(story.target.branch.head ?? "", "passed").target)).toBe("ready");
});

test("a base that moves without a conflict costs nothing", () => {
  expect(ready().sees(repositoryHas({ base: { branch: "main", head: "b1" } })).working).toEqual([]);
});

test("a repair that waits for an answer is withdrawn when a person pushes the fix", () => {
  const story = ciFails(ready());
  story.answers(story.working[0] ?? "", finished("blocked"), 0);
  expect(stageOf(story.personPushes(7).checks("by-hand", "passed").target)).toBe("ready");
});

test("promise 9: a repair that was withdrawn counts towards the cap", () => {
  const story = ciFails(ready(settingsAre({ limits: { ciRepairs: 1 } })));
  story.answers(story.working[0] ?? "", finished("blocked"), 0);
  story.personPushes(7).checks("by-hand", "passed").sees(requestsChanges(1));
  expect(ciFails(finishFollowUp(story)).working).toEqual([]);
});

test("a follow-up that is answered waits for the one at work", () => {
  const story = ready().sees(requestsChanges(1));
  story.answers("review-1", finished("blocked"), 0).sees(requestsChanges(2));
  expect(story.hears("steer").working).toEqual(["review-2"]);
});
