import { expect, test } from "vitest";
import { spentComputers } from "../../src/core/kept.ts";
import { noUsage } from "../../src/core/usage.ts";
import { statusWording } from "../../src/core/views/status.ts";
import { render } from "../../src/text/render.ts";
import { queued, running, type Story } from "./story.ts";

const status = ({ target }: Story) => render(statusWording(target));

function measure(story: Story, input: number) {
  return story.put({ type: "attempt.measure", attempt: story.attempt, usage: { input, cached: 0, output: 0 } });
}

test("a task that waits for a computer says so after 15 s", () => {
  const story = queued();
  story.mirror();
  expect(story.due).toContain("timer");
  expect(story.waits(14_000).mirror()).toEqual([]);
  expect(story.waits(1000).mirror()).toEqual(["status"]);
  expect(status(story)).toContain("waiting for a computer");
  expect(status(story.admits())).toContain("preparing");
});

test("progress shows the time and the tokens", () => {
  expect(status(measure(running().starts().waits(180_000), 12_345))).toMatch(/working, 3 min so far.*12,345 tokens/s);
});

test("promise 9: two hours of progress cost about thirty edits, and news is never held back", () => {
  const story = running().starts();
  let edits = 0;
  for (let beat = 1; beat <= 240; beat++) edits += measure(story.waits(30_000), beat * 1000).mirror().length;
  expect(edits).toBeGreaterThan(20);
  expect(edits).toBeLessThan(35);
  expect(story.hears("steer").mirror()).toContain("status");
});

test("a stop whose diff could not be collected names the computer that still has it", () => {
  const story = running().starts().hears("abort");
  const { attempt } = story;
  const remains = { change: undefined, usage: noUsage, refusedHosts: [], keptUntil: 3_600_000 };
  story.put({ type: "attempt.end", attempt, ending: { kind: "aborted" }, ...remains });
  expect(status(story)).toContain(`factory computers remove ${attempt}`);
});

test("computers are spent unless their attempt is live, or they are among a repository's ten kept ones", () => {
  const ended = (name: string, keptUntil?: number, repositoryId = "1") => ({
    name,
    repositoryId,
    attempt: { ending: {}, keptUntil },
  });
  const found = [
    { name: "live", repositoryId: "1", attempt: {} },
    { name: "unknown", repositoryId: "1", attempt: undefined },
    ended("finished"),
    ended("expired", 99, "2"),
    ended("elsewhere", 101, "2"),
    ...Array.from({ length: 11 }, (_, index) => ended(`kept-${index}`, 200 + index)),
  ];
  expect(spentComputers(found, 100).toSorted()).toEqual(["expired", "finished", "kept-0", "unknown"]);
});
