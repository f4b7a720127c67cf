import { expect, test } from "vitest";
import { landmarks, simulate } from "./simulate.ts";

test("promises 1, 3, 5, 6, 7, 8, 9 and 10 hold in random histories, and every target comes to rest", () => {
  const { failure, reached } = simulate({ seed: 1, count: 100, shrink: false });

  expect(failure?.message, "`npm run simulate` shows the smallest such history").toBeUndefined();
  expect(landmarks.filter((name) => !reached[name])).toEqual([]);
});
