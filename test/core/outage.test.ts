import { expect, test } from "vitest";
import { due } from "../../src/core/due.ts";
import { outdated } from "../../src/core/view.ts";
import { askAgain, close, reopen } from "./snapshots.ts";
import { delivered, type Story } from "./story.ts";

const [minute, hour] = [60_000, 3_600_000];

/** The mirror job spends its retries on the next write. */
function failsToWrite(story: Story) {
  story.put({ type: "write.intend", key: outdated(story.target, story.now)[0].key });
  story.now += 13 * minute;
  const job = { kind: "mirror", target: story.target.id } as const;
  return story.put({ type: "job.fail", job, problem: { code: "infrastructure_failed" } });
}

/** Every write fails for this long. Gives the hours until Factory left off, or the outage did. */
function outage(story: Story, hours: number) {
  const began = story.now;
  while (story.now < began + hours * hour) {
    const timer = due(story.target, story.now).find((job) => job.kind === "timer");
    if (story.due.includes("mirror")) failsToWrite(story);
    else if (timer) story.waits(timer.at - story.now);
    else break;
  }
  return Math.round((story.now - began) / hour);
}

test("promise 9: a comment that keeps failing is given up after three days, until a writer asks", () => {
  const story = delivered().sees(close);
  expect(outage(story, 200)).toBe(72);
  expect(story.waits(24 * hour).sees().due).toEqual(["audit"]);

  story.sees(reopen, ...askAgain).sees(close);
  expect(outage(story, 200)).toBe(72);
});

test.each([1, 8, 70])("promise 10: a stop is told within an hour of the end of an outage of %i hours", (hours) => {
  const story = delivered().sees(close);
  outage(story, hours);
  expect(story.waits(hour).mirror()).toEqual(["status"]);
});

test("promise 10: a comment that keeps failing holds up no other, nor its own next news", () => {
  const asked = delivered().hears("abort", { byWriter: false }).sees(close);
  expect(failsToWrite(asked).mirror()).toEqual(["status"]);

  const stopped = failsToWrite(delivered().sees(close));
  expect(stopped.mirror()).toEqual([]);
  expect(stopped.hears("steer").mirror()).toContain("status");
});
