import { expect, test } from "vitest";
import { liveAttempts } from "../../src/core/lookup.ts";
import { summaryOf } from "../../src/core/summary.ts";
import { type Family, family, free, settingsAre, sub } from "./family.ts";
import { issueHas } from "./snapshots.ts";

const routes = (story: Family) => liveAttempts(story.target).map(({ route }) => route);
const labelled = (...labels: string[]) => ({ ...free, labels: ["ready-for-agent", ...labels] });

test("the nearest label chooses the agent, and else the settings", () => {
  const subs = [sub(10, labelled()), sub(11, labelled("Agent: Claude-Code"))];
  expect(routes(family(settingsAre({ agent: "pi", workerLabels: ["gpu"] }), ...subs))).toEqual([
    "pi+gpu",
    "claude+gpu",
  ]);
  expect(routes(family(issueHas({ labels: ["agent:pi"] }), ...subs))).toEqual(["pi", "claude"]);
});

test.for([[["agent:gemini"]], [["agent:pi", "agent:codex"]]])("the labels %j hold only their task", ([labels = []]) => {
  const story = family(sub(10, labelled(...labels)), sub(11, labelled()));
  expect([story.working, story.troubles]).toEqual([["11"], ["#10 agent_label_unclear"]]);
});

test("with no worker the issue says so, and another label sends the task elsewhere at no cost", () => {
  const story = family(sub(10, labelled("agent:pi"))).put({ type: "tick", served: ["codex"] });
  expect(story.reads("problem:7:no_worker:1")).toContain("pi");
  story.sees(sub(10, labelled()));
  expect([routes(story), story.troubles, story.target.tasks[10]?.passes]).toEqual([["codex"], [], 1]);
});

test("the admin's steers keep their order, and an abort is final", () => {
  const story = family().hears("steer");
  for (const text of ["Second", "Third"]) story.put({ type: "admin.steer", text });
  expect(story.prompt(7)).toMatch(/Use tabs.*the admin.*Second.*Third/s);
  story.put({ type: "admin.abort" }).sees();
  expect(summaryOf(story.target, 0)).toMatchObject({ stage: "stopped", live: 0, problems: ["aborted_by_admin"] });
  expect(story.put({ type: "admin.abort" }).refusal).toBe("idle");
});

test("an attempt whose only worker has left says so, until one takes it up", () => {
  const story = family()
    .admits()
    .put({ type: "tick", served: ["claude"] });
  expect(story.troubles).toEqual(["#7 no_worker"]);
  expect(story.admits().troubles).toEqual([]);
});
