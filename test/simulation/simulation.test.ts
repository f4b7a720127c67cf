import { expect, test } from "vitest";
import { simulate } from "./simulate.ts";

/** `npm run simulate` asks for the rarer ones too. */
const landmarks = [
  ...["push.intended", "run.stopped", "a second run", "returned: work_unfinished", "returned: candidate_conflicts"],
  ...["attempt job killed", "mirror job killed", "refused as stale", "rests ready", "rests held", "rests stopped"],
];

test("promises 1, 3, 5, 6, 7, 8, 9 and 10 hold in random histories, and every target comes to rest", async () => {
  const { failure, reached } = await simulate({ seed: 1, count: 60, shrink: false });

  expect(failure?.message, "`npm run simulate` shows the smallest such history").toBeUndefined();
  expect(landmarks.filter((name) => !reached[name])).toEqual([]);
});
