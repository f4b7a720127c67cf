import { expect, test } from "vitest";
import { repositoryHas } from "./snapshots.ts";
import { landing } from "./story.ts";

const retargeted = repositoryHas({ base: { branch: "next", head: "n1" } });

test("promise 5: checks that began on a former base prove nothing, and push nothing", () => {
  const story = landing().sees(retargeted);
  expect(story.checks("landed", "passed", "main").refusal).toBe("superseded");
  expect(story.intendsPush(undefined, "landed", "main").refusal).toBe("superseded");
  expect(story.checks("landed", "passed").intendsPush().refusal).toBeUndefined();
});

test("promise 5: a commit that passed on a former base is checked again before it is pushed", () => {
  const story = landing().checks("landed", "passed");
  expect(story.target.proofs).toHaveProperty("landed");
  expect(story.sees(retargeted).target.proofs).toEqual({});
});
