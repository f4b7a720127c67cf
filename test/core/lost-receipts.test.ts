import { expect, test } from "vitest";
import { outdated, view } from "../../src/core/view.ts";
import { family, sub } from "./family.ts";
import { comment, outsider } from "./snapshots.ts";
import { delivered } from "./story.ts";

test.each([
  ["is marked as past once it is mended", [sub(10, { labels: ["ready-for-agent"] })], "resolved", 500],
  ["is left to the next write while it holds", [], "problem", undefined],
])("promise 10: a problem whose comment has no receipt %s", (_, deeds, template, id) => {
  const story = family(sub(10, { labels: [] }));
  const key = view(story.target).find((surface) => surface.key.startsWith("problem:"))?.key ?? "";
  story.put({ type: "write.intend", key });
  story.sees(comment(500, outsider, "", { marker: key }), ...deeds);
  expect(story.surface(key)).toMatchObject({ body: { template } });
  expect(story.target.shown[key]?.id).toBe(id);
});

test.each(["pull-request:readiness", "pull-request", "status"])(
  "promise 10: %s is written again after a write with no receipt, though the view is as it was",
  (key) => {
    const story = delivered().put({ type: "write.intend", key }).waits(300_000);
    expect(story.mirror()).toEqual([key]);
    expect(outdated(story.target, story.now)).toEqual([]);
  },
);
