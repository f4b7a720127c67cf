import { expect, test } from "vitest";
import { unheard } from "../../src/core/steers.ts";
import { askAgain, assign, close, delegate, label, outsider, pullRequestIs, teammate, unlabel } from "./snapshots.ts";
import { delivered, finished, landing, queued, running, Story } from "./story.ts";

const lastReply = ({ target }: Story) => Object.values(target.commands).at(-1)?.reply;

test.each(["steer", "abort", "run"])("promise 1: an outsider's %s gets a reply and does nothing", (name) => {
  const story = running().hears(name, { byWriter: false });
  expect(story.receipts.slice(-2).map(({ type }) => type)).toEqual(["command.received", "command.answered"]);
  expect(lastReply(story)).toMatchObject({ problem: { code: "not_a_writer" } });
});

test("a comment is obeyed once", () => {
  const story = running().hears("steer", { id: 5 }).hears("steer", { id: 5 });
  expect(story.refusal).toBe("repeated");
  expect(story.target.steers).toHaveLength(1);
});

test("promise 8: an abort holds until a writer asks", () => {
  const story = running().hears("abort").ends({ kind: "aborted" }).sees();
  expect(story.target.run).toEqual({ status: "stopped", problem: { code: "aborted" } });
  expect(story.hears("steer").sees().live).toEqual([]);
  expect(story.hears("run").due).toContain("reconcile");
  expect(story.sees().live).toHaveLength(1);
});

test("promise 8: an abort outranks an earlier trigger that Factory had not seen", () => {
  const story = new Story().unseen(...delegate);
  story.now += 1000;
  expect(story.hears("abort").sees().target.run.status).toBe("new");
  expect(story.sees(...askAgain).target.run.status).toBe("running");
});

test("of run and abort, the later comment holds, whichever is read first", () => {
  expect(running().hears("abort", { id: 2 }).hears("run", { id: 1 }).sees().target.run.status).toBe("stopped");
  expect(running().hears("run", { id: 2 }).hears("abort", { id: 1 }).sees().target.run.status).toBe("running");
});

test("an abort ends an attempt that still waits for a computer, with no worker's help", () => {
  expect(queued().hears("abort").live).toEqual([]);
});

test("run approves what an outsider set up", () => {
  const story = new Story().sees(label(outsider), assign(teammate, outsider)).hears("run").sees();
  expect(story.target.run).toMatchObject({ status: "running", operator: { login: "teammate" } });
});

test.for([
  { deed: close, code: "needs_open_issue" },
  { deed: unlabel, code: "needs_label" },
  { deed: assign(teammate), code: "needs_operator" },
])("run is refused with $code", ({ deed, code }) => {
  const story = queued().sees(deed).hears("run").sees();
  expect(lastReply(story)).toMatchObject({ problem: { code } });
  expect(story.due).not.toContain("reconcile");
});

test("nothing steers a merged target", () => {
  const story = delivered().sees(pullRequestIs("merged")).hears("steer");
  expect(lastReply(story)).toMatchObject({ problem: { code: "already_merged" } });
});

test("a steer that the agent did not hear before its turn ended gets another pass", () => {
  const story = running().starts().hears("steer").ends(finished("approved"));
  expect(story.task.phase).toBe("attempting");
  expect(story.admits().starts().ends(finished("approved")).task.phase).toBe("landing");
});

test("a steer recalls a candidate, unless its push has begun", () => {
  expect(landing().hears("steer").task.phase).toBe("attempting");
  expect(landing().intendsPush().hears("steer").task.phase).toBe("landing");
});

test("a steer on another sub-issue is not for this task", () => {
  const { target, attempt } = running().starts().hears("steer", { on: 9, where: "sub-issue" });
  expect(unheard(target, target.attempts[attempt])).toEqual([]);
});
