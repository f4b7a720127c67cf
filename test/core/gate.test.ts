import { expect, test } from "vitest";
import { gateOf } from "../../src/core/gate.ts";
import { objectionTo } from "../../src/core/landing.ts";
import { attemptOf } from "../../src/core/lookup.ts";
import { explain } from "../../src/core/problem.ts";
import { type Family, family, free, human, settingsAre, sub } from "./family.ts";
import { repositoryHas } from "./snapshots.ts";
import { finished, leaving } from "./story.ts";

const drifted = finished("approved", { alignment: { verdict: "drifted", rationale: "I rewrote the parser" } });
const uncertain = finished("approved", { alignment: { verdict: "uncertain", rationale: "It may be too much" } });
const unproven = finished("approved", { completion: { changed: [], proof: [" "], remaining: [] } });
const blocked = finished("blocked");
const stalled = { kind: "failed", problem: { code: "agent_stalled" } } as const;

function failsChecks(story: Family) {
  const problem = { code: "checks_failed", detail: "expected 1 to be 2" } as const;
  return story.answers(10).put({ type: "candidate.refuse", attempt: story.attemptAt(10), problem });
}

test.each([
  ["approved", finished("approved"), 1, "landing"],
  ["approved with no change", finished("approved"), 0, "landing"],
  ["partial with nothing remaining", finished("partial"), 1, "landing"],
  ["partial", finished("partial", leaving("Tests")), 1, "attempting"],
  ["changes_requested", finished("changes_requested"), 1, "attempting"],
  ["blocked", blocked, 1, "pending"],
])("a sub-issue whose attempt ends as %s", (_, ending, paths, phase) => {
  expect(family(sub(10)).answers(10, ending, paths).target.tasks[10]?.phase).toBe(phase);
});

test.each([
  ["approved", "passed", undefined],
  ["approved", "flaky", undefined],
  ["approved", "inherited", undefined],
  ["approved", undefined, undefined],
  ["approved", "failed", "checks_failed"],
  ["partial", "passed", undefined],
  ["partial", undefined, "partial_unproven"],
] as const)("promise 5: the objection to %s work whose checks are %s is %s", (outcome, status, code) => {
  const story = family(sub(10)).answers(10, finished(outcome)).checks("tried", status);
  const [proof] = Object.values(story.target.proofs);
  expect(objectionTo(attemptOf(story.target, story.attemptAt(10)), proof)?.code).toBe(code);
});

test("promise 9: failed checks go back to the agent with the log, up to the repository's cap", () => {
  const story = failsChecks(family(settingsAre({ limits: { passesPerTask: 2 } }), sub(10)));
  expect(story.prompt(10)).toContain("expected 1 to be 2");
  expect(failsChecks(story).working).toEqual([]);
  expect(story.reads(`problem:10:passes_spent:1.${story.attemptAt(10)}`)).toContain("expected 1 to be 2");
});

test.each([drifted, uncertain])("work that is not aligned gets one corrective pass", (ending) => {
  const story = family(sub(10)).answers(10, ending);
  expect(story.prompt(10)).toContain(explain("not_aligned").cause);
  expect(story.answers(10, ending).troubles).toEqual(["#10 not_aligned"]);
  expect(story.asks().answers(10, ending).delivers(10).standings).toEqual({ 10: "done" });
});

test.each([
  ["the same code", (story: Family) => story.answers(10, stalled).answers(11, stalled), true],
  ["different codes", (story: Family) => story.answers(10, stalled).answers(11, blocked), false],
  ["a success between", (story: Family) => story.answers(10, stalled).delivers(11).answers(12, stalled), false],
  ["a person's removing", (story: Family) => story.delivers(10, 11).branchIs({ head: "rewritten" }), false],
])("promise 9: whether two stops with %s break the circuit", (_, act, broken) => {
  const subIssues = [10, 11, 12, 13].map((issue) => sub(issue, free));
  const story = act(family(settingsAre({ limits: { tasksAtOnce: 1 } }), ...subIssues));
  expect(story.troubles.includes("#7 circuit_broken")).toBe(broken);
  expect(story.working).toHaveLength(broken ? 0 : 1);
  expect(story.asks().troubles).toEqual([]);
});

const refusals = [
  ["proof_missing", (story: Family) => story.answers(10, unproven).lands()],
  ["work_remaining", (story: Family) => story.answers(10, finished("approved", leaving("Docs"))).lands()],
  ["head_fails_checks", (story: Family) => story.delivers(10).personPushes(10).checks("by-hand", "failed")],
  ["checks_inherited", (story: Family) => story.answers(10).lands("inherited")],
] as const;

test.each(refusals)("promise 5: %s keeps the draft, and says why", (code, act) => {
  const story = act(family(sub(10)));
  expect(story.troubles).toEqual([`#7 ${code}`]);
  expect(story.mirror()).not.toContain("pull-request:readiness");
  expect(story.reads("pull-request")).toContain(explain(code).cause);
  expect(story.reads(`problem:gate:${code}:1`)).toContain(explain(code).fix);
  expect(story.due).toEqual([]);
});

test.each(refusals.slice(0, 3))("a writer's asking has the agent mend %s", (code, act) => {
  const story = act(family(sub(10))).asks();
  expect(story.prompt("finish-2")).toContain(explain(code).cause);
  expect(gateOf(story.delivers("finish-2").target)).toEqual({ is: "open" });
});

test("inherited failures spend no pass, and the base is merged in once it moves", () => {
  const story = family(sub(10)).answers(10).lands("inherited").sees();
  expect(story.count("attempt.queued")).toBe(1);
  story.sees(repositoryHas({ base: { branch: "main", head: "mended" } }));
  expect(gateOf(story.delivers("merge-1-mended").target)).toEqual({ is: "open" });
});

test("a parent whose sub-issues are all closed has nothing to deliver", () => {
  const story = family(sub(10, { state: "completed" }));
  expect(story.mirror()).toEqual(["problem:gate:nothing_to_do:1", "status"]);
});

test.each([
  ["a new sub-issue", (story: Family) => story.sees(sub(11, human))],
  ["a push that fails the checks", (story: Family) => story.personPushes(10).checks("by-hand", "failed")],
])("promise 5: %s takes a ready pull request back to draft", (_, act) => {
  const story = family(sub(10)).delivers(10);
  story.mirror();
  expect(story.surface("pull-request:readiness")).toMatchObject({ ready: true });
  expect(act(story).surface("pull-request:readiness")).toMatchObject({ ready: false });
});
