import { expect, test } from "vitest";
import { gateOf } from "../../src/core/gate.ts";
import { after, detach, family, free, human, sub } from "./family.ts";
import { maintainer, teammate } from "./snapshots.ts";
import { finished } from "./story.ts";

const theirs = { assignees: [teammate] };

test.each([
  ["nobody's", [sub(10)], "ready"],
  ["the operator's", [sub(10, { assignees: [maintainer] })], "ready"],
  ["someone else's", [sub(10, theirs)], "hand-off"],
  ["two people's", [sub(10, { assignees: [maintainer, teammate] })], "held several_assignees"],
  ["under someone else's", [sub(9, theirs), sub(10, { parent: 9 })], "hand-off"],
  ["the operator's, under someone else's", [sub(9, theirs), sub(10, { parent: 9, assignees: [maintainer] })], "ready"],
  ["two people's to do by hand", [sub(10, { ...human, assignees: [maintainer, teammate] })], "human"],
])("a sub-issue that is %s", (_, deeds, standing) => {
  expect(family(...deeds).standings).toEqual({ 10: standing });
});

test("several assignees are asked about once, on the issue that has them", () => {
  const story = family(
    sub(9, { assignees: [maintainer, teammate] }),
    sub(10, { parent: 9 }),
    sub(11, { parent: 9, ...free }),
  );
  expect(story.troubles).toEqual(["#9 several_assignees"]);
});

test("a hand-off tells the assignee when their turn comes, and only they can take it", () => {
  const key = "hand-off:11:teammate";
  const story = family(sub(10), sub(11, theirs));
  expect(story.mirror()).not.toContain(key);
  expect(story.delivers(10).mirror()).toContain(key);
  expect(story.reads(key)).toMatch(/^@teammate.*`\/factory run`/s);

  expect(story.asks("maintainer").working).toEqual([]);
  expect(story.asks("teammate").working).toEqual(["11"]);
  expect(story.reads(key)).toContain("no longer");
  expect(story.target.run).toMatchObject({ operator: { login: "maintainer" } });
});

test("a person is told once the branch exists, and the tasks that do not wait for them go on", () => {
  const story = family(sub(10, { ...human, author: "teammate" }), sub(11, free), sub(12, after(10)));
  expect(story.working).toEqual(["11"]);
  expect(story.mirror()).not.toContain("human:10");
  expect(story.due).toContain("publish");

  expect(story.branchIs({ head: "base" }).mirror()).toEqual(["human:10"]);
  expect(story.reads("human:10")).toMatch(/^@teammate, .*factory\/issue-7.*Refs #10/s);
  expect(story.sees().asks().mirror()).not.toContain("human:10");
});

test.each([
  ["their commit", (story) => story.personPushes(10), "This task is done"],
  ["closing it", (story) => story.sees(sub(10, { state: "completed" })), "no longer"],
  ["detaching it", (story) => story.sees(detach(10)), "no longer"],
] satisfies [string, (story: ReturnType<typeof family>) => unknown, string][])(
  "a person's task ends with %s, which resumes the run and updates the comment",
  (_, act, words) => {
    const story = family(sub(10, human), sub(11)).branchIs({ head: "base" });
    story.mirror();
    act(story);
    expect(story.working).toEqual(["11"]);
    expect(story.reads("human:10")).toContain(words);
  },
);

test("case 25: when a person's task is the last, its box is ticked and its head is checked before the pull request is ready", () => {
  const story = family(sub(10), sub(11, human));
  story.delivers(10).mirror();
  expect(story.reads("pull-request")).toContain("- [ ] #11");

  expect(story.personPushes(11).mirror()).not.toContain("pull-request:readiness");
  expect(story.reads("pull-request")).toContain("- [x] #11");
  expect(story.due).toEqual(["publish"]);
  const written = story.checks("by-hand", "passed").mirror();
  expect(written).toEqual(["pull-request", "check:by-hand", "pull-request:readiness", "status"]);
});

test("what the agent said of a task that a person then did counts for nothing", () => {
  const completion = { changed: [], proof: [], remaining: ["Everything"] };
  const story = family(sub(10), sub(11)).answers(10, finished("blocked", { summary: "GAVE UP", completion }));
  expect(story.personPushes(10).prompt(11)).not.toContain("GAVE UP");
  expect(gateOf(story.delivers(11).target)).toEqual({ is: "open" });
  expect(story.reads("pull-request")).not.toContain("GAVE UP");
});
