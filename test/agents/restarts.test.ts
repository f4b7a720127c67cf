import { expect, test } from "vitest";
import { running } from "../core/story.ts";

test.for([
  [{}, { starts: 2, heard: [expect.any(Number)] }],
  [{ resumed: true }, { starts: 2, heard: [] }],
  [
    { resumed: true, planned: true },
    { starts: 1, heard: [] },
  ],
])("after a steer, a second start with %j leaves %j", ([how, attempt]) => {
  const story = running().starts().hears("steer");
  story.put({ type: "attempt.start", attempt: story.attempt, base: "base", prompt: "deliver-v1", ...how });
  expect(story.target.attempts[story.attempt]).toMatchObject(attempt);
});
