import { expect, test } from "vitest";
import { stageOf } from "../../src/core/stage.ts";
import { after, detach, family, free, human, settingsAre, sub } from "./family.ts";
import { issueHas, repositoryHas } from "./snapshots.ts";

const dropped = { state: "not planned" } as const;
const completed = { state: "completed" } as const;
const cycle = "held blockers_cycle";

test.each([
  ["none declares", [sub(10), sub(11), sub(12)], ["ready", "waiting #10", "waiting #10 #11"]],
  ["each says None", [sub(10, free), sub(11, free), sub(12, free)], ["ready", "ready", "ready"]],
  ["one declares in its text", [sub(10), sub(11), sub(12, after(10))], ["ready", "waiting #10", "waiting #10"]],
  ["one has a native link", [sub(10), sub(11), sub(12, { linked: ["#11"] })], ["ready", "waiting #10", "waiting #11"]],
  [
    "both ways are used",
    [sub(10), sub(11, free), sub(12, { ...after(10), linked: ["#11"] })],
    ["ready", "ready", "waiting #11 #10"],
  ],
  ["order would close a cycle", [sub(10, after(12)), sub(11), sub(12)], ["waiting #12", "waiting #10", "ready"]],
  [
    "the order is sequence",
    [settingsAre({ order: "sequence" }), sub(10, free), sub(11, free)],
    ["ready", "waiting #10"],
  ],
  [
    "the order is graph",
    [settingsAre({ order: "graph" }), sub(10), sub(11), sub(12, after(11))],
    ["ready", "ready", "waiting #11"],
  ],
  [
    "two make a cycle",
    [sub(10, after(11)), sub(11, after(10)), sub(12, after(11)), sub(13, free)],
    [cycle, cycle, "waiting #11", "ready"],
  ],
  ["one names itself", [sub(10, after(10)), sub(11, free)], [cycle, "ready"]],
  [
    "a cycle runs through a closed one",
    [sub(10, after(11)), sub(11, { ...after(10), ...completed })],
    ["ready", "skipped"],
  ],
  ["a blocker is completed", [sub(10, completed), sub(11, after(10))], ["skipped", "ready"]],
  ["a blocker is not planned", [sub(10, dropped), sub(11, after(10))], ["skipped", "held blocker_not_planned"]],
  ["an earlier sibling is not planned", [sub(10, dropped), sub(11)], ["skipped", "ready"]],
  [
    "they are nested",
    [sub(10), sub(11), sub(12, { parent: 10 }), sub(13, { parent: 10 })],
    ["waiting #12 #13", "ready", "waiting #12"],
  ],
  [
    "a parent is blocked",
    [sub(10, after(11)), sub(11, free), sub(12, { parent: 10, ...free })],
    ["ready", "waiting #11"],
  ],
  ["a parent is closed", [sub(10, completed), sub(11), sub(12, { parent: 10 })], ["ready", "skipped"]],
  ["a blocker's work is all elsewhere", [sub(10, { elsewhere: ["acme/lib#1"] }), sub(11, after(10))], ["waiting #10"]],
])("the tasks' standings when %s", (_, deeds, standings) => {
  expect(Object.values(family(...deeds).standings)).toEqual(standings);
});

test("a diamond runs its middle at once, and its end after both", () => {
  const story = family(sub(10), sub(11, after(10)), sub(12, after(10)), sub(13, after(11, 12)));
  expect(story.working).toEqual(["10"]);
  expect(story.answers(10).working).toEqual([]);
  expect(story.lands().working).toEqual(["11", "12"]);
  expect(story.delivers(12).working).toEqual(["11"]);
  expect(story.delivers(11).working).toEqual(["13"]);
});

test("promise 9: no more tasks run at once than the limit", () => {
  const story = family(settingsAre({ limits: { tasksAtOnce: 2 } }), ...[10, 11, 12].map((issue) => sub(issue, free)));
  expect(story.working).toEqual(["10", "11"]);
  expect(story.answers(10).working).toEqual(["11", "12"]);
});

test.each([
  ["state_label_missing", { labels: [] }, { labels: ["Ready-For-Agent"] }],
  ["state_labels_clash", { labels: ["ready-for-agent", ...human.labels] }, { labels: ["ready-for-agent"] }],
  ["blocker_unknown", after(999), free],
  ["blockers_unclear", { blockers: "unclear" as const }, free],
  ["blockers_cycle", after(10), free],
])("promise 10: %s holds only what it touches, and its comment is updated once it is mended", (code, flaw, cure) => {
  const story = family(sub(10, flaw), sub(11, free), sub(12, after(10)));
  const key = `problem:10:${code}:1`;
  expect(story.working).toEqual(["11"]);
  expect(story.mirror()).toEqual([key, "status"]);
  expect(story.reads(key)).toContain("@maintainer, **Factory cannot go on with this issue.**");

  story.sees(sub(10, cure));
  expect(story.working).toEqual(["10", "11"]);
  expect(story.surface(key)).toMatchObject({ issue: 10 });
  expect(story.reads(key)).toContain("It no longer holds.");
});

test("a cycle gets one comment, which is not called mended when a writer asks in vain", () => {
  const story = family(sub(10, after(11)), sub(11, after(12)), sub(12, after(10)));
  expect(story.mirror()).toEqual(["problem:10:blockers_cycle:1", "status"]);
  expect(story.asks().reads("problem:10:blockers_cycle:2")).toContain("#10, #11, #12");
  expect(story.reads("problem:10:blockers_cycle:1")).not.toContain("no longer holds");
});

test("a writer's asking waives the not-planned blocker that was asked about, and no later one", () => {
  const story = family(sub(10, dropped), sub(11, after(10)), sub(12, human), sub(13, after(12)));
  story.unseen(sub(12, dropped)).asks();
  expect(story.standings).toMatchObject({ 11: "ready", 13: "held blocker_not_planned" });
  expect(story.prompt(11)).not.toContain("builds on");
});

test.each(["#64", "acme/lib#9"])("a standalone target waits for %s, says so, and starts when it is closed", (ref) => {
  const story = family(issueHas({ linked: [ref] }), repositoryHas({ blockers: { [ref]: "open" } }));
  expect(stageOf(story.target)).toBe("waiting");
  expect(story.reads("status")).toContain(`waiting for ${ref}`);
  expect(story.sees(repositoryHas({ blockers: { [ref]: "completed" } })).working).toEqual(["7"]);
});

test("a blocker that was completed elsewhere is merged in before the task that waited for it", () => {
  const story = family(sub(10), sub(11, after(64)), repositoryHas({ blockers: { "#64": "open" } })).delivers(10);
  story.sees(repositoryHas({ blockers: { "#64": "completed" }, base: { branch: "main", head: "newer" } }));
  expect(story.working).toEqual(["merge-1-newer"]);
  expect(story.delivers("merge-1-newer").working).toEqual(["11"]);
});

test("a sub-issue in another repository holds no task, but keeps the pull request a draft", () => {
  const story = family(issueHas({ elsewhere: ["acme/lib#9"] }), sub(10)).delivers(10);
  expect(story.troubles).toEqual(["#7 sub_issue_elsewhere"]);
  expect(story.mirror()).not.toContain("pull-request:readiness");
  expect(story.sees(issueHas({ elsewhere: [] })).mirror()).toContain("pull-request:readiness");
});

test.each([
  ["closed", sub(10, completed)],
  ["detached", detach(10)],
  ["given to a person", sub(10, human)],
  ["given sub-issues", sub(12, { parent: 10 })],
])("the agent is stopped on a sub-issue that is %s", (_, deed) => {
  const story = family(sub(10), sub(11, free)).sees(deed);
  expect(story.target.attempts[story.attemptAt(10)]?.cancelled).toBe(true);
  expect(story.target.attempts[story.attemptAt(11)]?.cancelled).toBe(false);
});

test("a task whose blocker's commit was removed does not land", () => {
  const story = family(sub(10), sub(11)).delivers(10).branchIs({ head: "rewritten" }).answers(11);
  expect(story.standings).toEqual({ 10: "held commit_removed", 11: "waiting #10" });
  expect(story.due).not.toContain("publish");
});

test("promise 1: what a non-writer attaches, and all under it, waits for a writer's asking", () => {
  const story = family(sub(10));
  const attached = { at: story.now + 1000, byWriter: false };
  story.sees(sub(11, { title: "UNAPPROVED", attached }), sub(12, { parent: 11, title: "UNAPPROVED" })).sees();
  expect(story.troubles).toEqual(["#11 text_not_approved"]);
  expect(JSON.stringify(story.receipts)).not.toContain("UNAPPROVED");
  expect(story.asks().troubles).toEqual([]);
});

test("a sub-issue runs once GitHub shows that a writer attached it", () => {
  const story = family(sub(10)).sees(sub(11, { ...free, attached: undefined }));
  expect(story.working).toEqual(["10"]);
  expect(story.sees(sub(11, { attached: { at: story.now, byWriter: true } })).working).toEqual(["10", "11"]);
});

test("promise 1: a writer's edit does not approve what a non-writer wrote after the attaching", () => {
  const story = family(sub(10));
  const [attached, edit] = [
    { at: story.now, byWriter: true },
    { at: story.now + 1000, byWriter: false },
  ];
  story.sees(sub(11, { body: "UNAPPROVED", attached, edits: [edit] }));
  story.sees(sub(11, { body: "UNAPPROVED [x]", edits: [{ at: story.now + 1000, byWriter: true }] })).sees();
  expect(JSON.stringify(story.receipts)).not.toContain("UNAPPROVED");
});

test("ten siblings that all change one line all land, in under three attempts each", () => {
  const story = family(...Array.from({ length: 10 }, (_, index) => sub(10 + index, free)));
  while (story.working.length > 0) {
    const [winner = "", ...losers] = story.working.toReversed();
    story.delivers(winner);
    for (const task of losers) {
      const attempt = story.attemptAt(task);
      story.answers(task).put({ type: "candidate.refuse", attempt, problem: { code: "candidate_conflicts" } });
    }
  }
  expect(Object.values(story.standings)).toEqual(Array(10).fill("done"));
  expect(story.count("attempt.queued")).toBeLessThan(30);
});
