import { expect, test } from "vitest";
import { workSoFar } from "../../src/core/lookup.ts";
import {
  askAgain,
  close,
  closeAndReopen,
  edit,
  issueHas,
  label,
  maintainer,
  outsider,
  pullRequestIs,
  unlabel,
} from "./snapshots.ts";
import { delivered, finished, landing, running, type Story } from "./story.ts";

test("promise 8: an issue that is gone stops its run", () => {
  expect(running().put({ type: "issue.lose" }).target.run).toMatchObject({ problem: { code: "issue_gone" } });
});

test.for([
  { deeds: [unlabel, label(outsider)], code: "label_removed" },
  { deeds: [closeAndReopen], code: "issue_closed" },
])("promise 8: $code counts, though it was undone before Factory looked", ({ deeds, code }) => {
  expect(running().sees(...deeds).target.run).toMatchObject({ status: "stopped", problem: { code } });
});

test("an event that was deleted delays a stop, and does not prevent it", () => {
  const story = running().sees(issueHas({ events: [] }), close);
  expect(story.refusal).toBe("behind");
  story.now += 31_000;
  expect(story.sees().target.run.status).toBe("stopped");
});

test("promise 1: a writer's edit on top of an outsider's approves neither", () => {
  const story = running().sees(edit(outsider, { body: "- [ ] Leak" }));
  story.sees(issueHas({ edits: [] }), edit(maintainer, { body: "- [x] Leak" }));
  expect(story.target.issues[7].text.body).toBe("Say hello.");
  expect(story.sees(...askAgain).target.issues[7].text.body).toBe("- [x] Leak");
});

test("promise 1: a change that shows no edit is not approved", () => {
  expect(running().sees(issueHas({ title: "Leak" })).target.issues[7].text.title).toBe("Add a greeting");
});

test("promise 7: an attempt whose job gave up goes on, as the same attempt, when a writer asks", () => {
  const story = running();
  const { attempt } = story;
  const job = { kind: "attempt", target: story.target.id, attempt } as const;
  expect(story.put({ type: "job.fail", job, problem: { code: "infrastructure_failed" } }).live).toEqual([]);
  expect(story.sees(...askAgain).live).toEqual([attempt]);
});

function givesUp(story: Story) {
  const job = { kind: "attempt", target: story.target.id, attempt: story.attempt, route: "codex" } as const;
  return story.put({ type: "job.fail", job, problem: { code: "infrastructure_failed" } });
}

test("a writer's asking gives an attempt its retries back", () => {
  const story = givesUp(running().starts().starts()).hears("run").sees();
  expect(story.target.attempts[story.attempt].starts).toBe(0);
});

test("a stop clears up after an attempt whose job gave up, and tries that once", () => {
  const story = givesUp(running().starts()).hears("abort");
  expect(story.due).toContain("attempt");
  expect(givesUp(story).waits(60_000).sees().due).not.toContain("attempt");
});

test("a candidate that is gone from the store is done afresh when a writer asks", () => {
  const story = landing();
  story.put({ type: "candidate.refuse", attempt: story.attempt, problem: { code: "work_lost" } });
  expect(story.live).toEqual([]);
  expect(story.sees(...askAgain).live).toHaveLength(1);
});

test("asking once is enough after the pull request was closed and its branch deleted", () => {
  const story = delivered().sees(pullRequestIs("closed"));
  story.now += 1000;
  story.put(story.unseen(...askAgain).reading({ head: undefined, done: {}, landed: [] }));
  expect(story.live).toHaveLength(1);
});

test("promise 7: an aborted attempt that changed nothing does not hide earlier work", () => {
  const story = running();
  const first = story.attempt;
  story.ends(finished("partial")).sees(unlabel).ends({ kind: "aborted" }, 0);
  expect(workSoFar(story.target, story.task)?.id).toBe(first);
});
