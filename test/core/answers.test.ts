import { expect, test } from "vitest";
import { isApproved } from "../../src/core/approval.ts";
import { subjectOf } from "../../src/core/commit-message.ts";
import { candidates } from "../../src/core/landing.ts";
import { attemptOf } from "../../src/core/lookup.ts";
import type { ProblemCode } from "../../src/core/problem.ts";
import { Settings } from "../../src/core/settings.ts";
import { noUsage } from "../../src/core/usage.ts";
import { type Family, family, free, sub } from "./family.ts";
import { issueHas } from "./snapshots.ts";
import { finished } from "./story.ts";

const asking = finished("blocked", { summary: "Tabs or spaces?" });

function comment(id: number, byWriter = true) {
  return { id, author: "teammate", body: `Comment ${id}`, byWriter, marker: undefined };
}

function held(story: Family, tree: string, code: ProblemCode = "needs_approval") {
  const attempt = story.attempt;
  const remains = { change: { base: "base", tree, paths: 1 }, usage: noUsage, refusedHosts: [], keptUntil: undefined };
  story.put({ type: "attempt.start", attempt, base: "base", prompt: "" });
  story.put({ type: "attempt.end", attempt, ending: finished("approved"), ...remains });
  return story.put({ type: "candidate.refuse", attempt, problem: { code, detail: "The diff" } });
}

function approves(story: Family, text = "", byWriter = true) {
  story.hears("approve", { command: { name: "approve", text }, byWriter });
  const reply = Object.values(story.target.commands).at(-1)?.reply;
  return reply?.kind === "refusal" ? reply.problem.code : "approved";
}

test("promise 1: only a writer's comment after the question answers it, and the question stays readable", () => {
  const story = family(issueHas({ comments: [comment(1)] })).answers(7, asking);
  const [question = ""] = story.mirror();
  const first = story.attempt;
  expect(story.sees(issueHas({ comments: [comment(1), comment(2, false)] })).working).toEqual([]);

  story.sees(issueHas({ comments: [comment(1), comment(2, false), comment(3)] }));
  expect(attemptOf(story.target, story.attempt).after).toBe(first);
  expect(story.prompt(7)).toMatch(/Comment 3.*Tabs or spaces/s);
  expect(story.reads(question)).toMatch(/no longer waits.*Tabs or spaces/s);

  // An edit would notify nobody.
  story.mirror();
  expect(story.answers(7, asking).sees().mirror()[0]).toContain(story.attempt);
  expect(story.working).toEqual([]);
});

test("a steer answers a question too", () => {
  expect(family().answers(7, asking).hears("steer").working).toEqual(["7"]);
});

test("an answer mends the circuit that two questions broke, and starts only its own task", () => {
  const story = family(sub(10, free), sub(11, free)).answers(10, asking).answers(11, asking);
  expect(story.troubles).toContain("#7 circuit_broken");
  expect(story.sees(sub(11, { comments: [comment(1)] })).working).toEqual(["11"]);
  expect(story.troubles).toEqual(["#10 agent_blocked"]);
});

test("promise 8: an answer does not start a run that was stopped", () => {
  const story = family().answers(7, asking).hears("abort").hears("steer");
  expect(story.sees(issueHas({ comments: [comment(1)] })).working).toEqual([]);
});

test("promise 9: a limit parks the task until its reset, at no cost in passes, ten times", () => {
  const story = family();
  const limited = () =>
    ({ kind: "failed", problem: { code: "model_rate_limited", until: story.now + 60_000 } }) as const;
  story.answers(7, limited());
  expect(story.reads("status")).toContain("parked until 1970-01-01 00:02 UTC");
  expect(story.due).toContain("timer");
  expect(story.waits(59_000).working).toEqual([]);
  expect(story.waits(1000).working).toEqual(["7"]);

  for (let park = 2; park <= 10; park++) expect(story.answers(7, limited()).waits(60_000).working).toEqual(["7"]);
  expect(story.answers(7, limited()).waits(60_000).troubles).toEqual(["#7 model_rate_limited"]);
});

test("promise 1: a held change lands on a writer's approval, and not on a run or an outsider's word", () => {
  const story = held(family(), "a".repeat(40));
  expect(story.reads(story.mirror()[0] ?? "")).toContain("`/factory approve aaaaaaaaaaaa`");
  expect([approves(story, "", false), approves(story, "bbbbbbb")]).toEqual(["not_a_writer", "nothing_to_approve"]);
  expect(isApproved(story.asks().target, attemptOf(story.target, story.attempt))).toBe(false);

  story.put({ type: "candidate.refuse", attempt: story.attempt, problem: { code: "needs_approval" } });
  expect(approves(story, "looks good")).toBe("approved");
  expect(candidates(story.target).map((attempt) => isApproved(story.target, attempt))).toEqual([true]);
});

test("an approval names one tree: after a rework, the old one's is refused and a bare one is unclear", () => {
  const story = held(held(family(), "a".repeat(40)).hears("steer"), "b".repeat(40));
  expect(["aaaaaaa", "", "`BBBBBBB`"].map((text) => approves(story, text))).toEqual([
    "nothing_to_approve",
    "approval_unclear",
    "approved",
  ]);
});

test("a run sends a secret back to the agent", () => {
  const story = held(family(), "a".repeat(40), "secret_found").asks();
  expect(story.prompt(7)).toContain("seems to hold a secret");
});

test.for([
  ["feat: {{ lowerTitle }} (#{{issue}})", "Add a $& greeting", "feat: add a $& greeting (#7)"],
  ["fix: {{ lowerTitle }}", "API {{ issue }}", "fix: API {{ issue }}"],
] as const)("the subject template %s", ([template, title, subject]) => {
  expect(subjectOf(Settings.parse({ commitSubject: template }).commitSubject, title, 7)).toBe(subject);
});

test("a subject template with an unknown variable is refused", () => {
  expect(() => Settings.parse({ commitSubject: "{{ titel }}" })).toThrow("{{ title }}");
});
