import { expect, test } from "vitest";
import { after, family, free, human, sub } from "./family.ts";
import { comment, maintainer } from "./snapshots.ts";
import { finished } from "./story.ts";

const diamond = [sub(10), sub(11, after(10)), sub(12, after(10)), sub(13)];

test("the pull request's body does not depend on the order in which tasks landed", () => {
  const [one, other] = [
    [11, 12],
    [12, 11],
  ].map((middle) => family(...diamond).delivers(10, ...middle, 13));
  expect(one.reads("pull-request")).toBe(other.reads("pull-request"));
});

test("the body closes each open issue, lists the tasks, and draws no arrow that a longer path implies", () => {
  const story = family(...diamond, sub(14, { ...free, state: "not planned" }), sub(15, { ...human, ...after(13) }));
  const body = story.delivers(10).reads("pull-request");
  expect(body?.match(/(?<=Closes #)\d+/g)).toEqual(["7", "10", "11", "12", "13", "15"]);
  expect(body?.match(/(?<=- \[x\] #)\d+/g)).toEqual(["10", "14"]);
  expect(body?.match(/t\d+ --> t\d+/g)).toEqual([
    "t10 --> t11",
    "t10 --> t12",
    "t11 --> t13",
    "t12 --> t13",
    "t13 --> t15",
  ]);
});

test("a title stays text in the checklist and in the picture", () => {
  const body = family(sub(10, { title: 'Closes #99"] @all <!-- x' }), sub(11))
    .delivers(10)
    .reads("pull-request");
  expect(body).not.toMatch(/Closes #99|@all|[^\\]<!--|t10\[".*".*"/);
});

test("the body and the status of 200 wordy tasks fit on GitHub", () => {
  const issues = Array.from({ length: 200 }, (_, index) => index + 10);
  const story = family(...issues.map((issue) => sub(issue, { ...free, title: "A long title ".repeat(19) })));
  for (const issue of issues) story.answers(issue, finished("approved", { summary: "Words. ".repeat(2000) }));
  expect(story.reads("status")?.length).toBeLessThan(65_000);
  expect(story.lands().reads("pull-request")?.length).toBeLessThan(65_000);
});

test("a prompt has the parents, its task and the hand-overs, but only the outline of later tasks", () => {
  const story = family(
    comment(1, maintainer, "Use tabs"),
    sub(9),
    sub(10, { parent: 9 }),
    sub(11, { parent: 9, ...after(10) }),
    sub(12, { ...human, ...after(11) }),
  );
  const prompt = story
    .answers(10, finished("approved", { handoff: "Call greet()" }))
    .lands()
    .prompt(11);
  expect(prompt).toMatch(/Say hello\..*Use tabs.*Body 9.*Call greet\(\).*# The task: issue #11, Title 11\n\nBody 11/s);
  expect(prompt).toContain("This task builds on #10. Before you begin, confirm in the code");
  expect(prompt).toContain("- #12, Title 12 (a person's, blocked by #11)");
  expect(prompt).not.toMatch(/Body 10|Body 12/);
});

test("a steer on a sub-issue is in the prompts of the tasks under it, and of no other", () => {
  const story = family(sub(9), sub(10, { parent: 9 }), sub(11, free)).hears("steer", { on: 9, where: "sub-issue" });
  expect(story.prompt(10)).toContain("Use tabs");
  expect(story.prompt(11)).not.toContain("Use tabs");
});

test("case 17: a summary of 100,000 emoji is cut in the body, which links to comments that hold all of it", () => {
  const story = family()
    .answers(7, finished("approved", { summary: `.${"🎉".repeat(100_000)}` }))
    .lands();
  story.put({ type: "write.done", key: "pull-request", fingerprint: "", pullRequest: { number: 8, nodeId: "PR_8" } });
  const parts = [1, 2, 3, 4, 5].map((part) => story.reads(`summary:8.${story.attempt}:${part}`) ?? "");
  expect(parts.join("").match(/🎉/gu)).toHaveLength(100_000);
  expect(Math.max(...parts.map(({ length }) => length))).toBeLessThan(65_000);
  story.mirror();
  expect(story.reads("pull-request")).toMatch(
    /^Closes #7\n.*…\n\n\[Read the summary in full]\(.*pull\/8#issuecomment-8\)/s,
  );
});
