import { expect, test } from "vitest";
import { gatheredAt } from "../../src/core/gathering.ts";
import { after, type Family, family, free, settingsAre, sub } from "./family.ts";

function admitted(story: Family, ...tasks: number[]) {
  for (const task of tasks) story.put({ type: "attempt.admit", attempt: story.attemptAt(task) });
  return story;
}

function threeAtWork() {
  return admitted(family(sub(10, free), sub(11, free), sub(12, free)), 10, 11, 12);
}

const waitOf = ({ target, now }: Family) => Math.max(0, gatheredAt(target) - now);

test("a candidate waits for company for half the time that it took, and the last one not at all", () => {
  const story = threeAtWork();
  expect(waitOf(story.waits(8000).answers(10))).toBe(4000);
  expect(waitOf(story.waits(1000).answers(11))).toBe(4500);
  expect(waitOf(story.answers(12))).toBe(0);
});

test("promise 9: no candidate waits for more than 30 s", () => {
  const story = threeAtWork();
  expect(waitOf(story.waits(600_000).answers(10))).toBe(30_000);
  expect(waitOf(story.waits(20_000).answers(11))).toBe(10_000);
});

test("the checks leave a computer to the next task", () => {
  const tasks = [10, 11].map((number) => sub(number, free));
  const story = admitted(family(settingsAre({ limits: { tasksAtOnce: 1 } }), ...tasks), 10);
  expect(waitOf(story.waits(8000).answers(10))).toBe(30_000);
  expect(waitOf(admitted(story, 11))).toBe(4000);
});

test("nothing is gathered while a task is blocked", () => {
  const story = admitted(family(sub(10, free), sub(11, free), sub(12, after(10))), 10, 11);
  expect(waitOf(story.waits(8000).answers(10))).toBe(0);
});
