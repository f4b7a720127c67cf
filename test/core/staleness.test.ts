import { expect, test } from "vitest";
import { evolve } from "../../src/core/evolve.ts";
import { close, comment, label, maintainer, unlabel } from "./snapshots.ts";
import { delivered, finished, landed, landing, running, type Story } from "./story.ts";

test.each([
  ["a stop", running, (story: Story) => story.sees(close)],
  ["a restart", () => running().sees(unlabel), (story: Story) => story.sees(label())],
  ["a push", landing, (story: Story) => story.branchIs({ head: "landed", done: { 7: "landed" } })],
  ["a new pull request", landed, (story: Story) => story.mirror()],
])("a reading that began before %s is refused", (_, given, happen) => {
  const story = given();
  const early = story.reading({ head: undefined, done: {} });
  happen(story);
  expect(story.put(early).refusal).toBe("stale");
  expect(story.put({ type: "branch.read", branch: { head: undefined, done: {} }, since: early.since }).refusal).toBe(
    "stale",
  );
});

test("a reading is not made stale by receipts that it cannot undo", () => {
  const story = running();
  const early = story.unseen(close).reading();
  story.mirror();
  expect(story.put(early).target.run.status).toBe("stopped");
});

test("an answer that trails an event already seen does not stop the run", () => {
  const story = running().sees(unlabel);
  const { github: trailing } = story;
  story.sees(label()).put({ ...story.reading(), snapshot: trailing });
  expect(story.target.run.status).toBe("running");
});

test("promise 6: the outcome of a superseded attempt is refused", () => {
  const story = running();
  const first = story.attempt;
  story.ends(finished("changes_requested"));

  expect(story.ends(finished("approved"), 1, first).refusal).toBe("superseded");
  expect(story.ends(finished("approved"), 1, "unknown").refusal).toBe("superseded");
  expect(story.put({ type: "attempt.start", attempt: first, base: "base", prompt: "" }).refusal).toBe("superseded");
  expect(story.intendsPush([first]).refusal).toBe("superseded");
  expect(story.put({ type: "candidate.refuse", attempt: first, problem: { code: "work_lost" } }).refusal).toBe(
    "superseded",
  );
  expect(story.task.phase).toBe("attempting");
});

test("promise 6: a candidate that has landed is not pushed again", () => {
  const story = landed();
  expect(story.intendsPush([story.attempt]).refusal).toBe("superseded");
});

test("the stored receipts fold to the state that was decided", () => {
  const { receipts, target } = delivered().sees(comment(1, maintainer, "Thanks"), close);
  expect(JSON.parse(JSON.stringify(receipts)).reduce(evolve, undefined)).toEqual(target);
  expect(receipts.map(({ seq }) => seq)).toEqual(receipts.map((_, index) => index + 1));
});
