import { expect, test } from "vitest";
import { buildPacket } from "../../src/agents/packet.ts";
import { attemptOf } from "../../src/core/lookup.ts";
import type { Target } from "../../src/core/state.ts";
import { running } from "../core/story.ts";

function promptOf(target: Target, attempt: string) {
  return buildPacket(target, attemptOf(target, attempt), "clean").prompt;
}

test("a steer reaches the prompt without its hidden content", () => {
  const story = running().hears("steer", { command: { name: "steer", text: "Use<!-- x --> ta\u200bbs `<!-- a -->`" } });
  expect(promptOf(story.target, story.attempt)).toContain("\nUse tabs `<!-- a -->`\n");
});

test("each text of a review is cleaned by itself", () => {
  const story = running();
  const remarks = ["Rename<!-- unseen --> it\n\n<!-- unseen", "Keep \u202eit"].map((body, thread) => {
    return { thread, path: "a.ts", line: 1, body };
  });
  const reviews = [{ author: "ada", body: "<!-- unseen -->\nAs here:\n```", remarks }];
  const brief = { template: "review-v1", values: { reviews, steers: 0 } };
  const tasks = { 7: { ...story.task, followUp: { kind: "review", title: "Mend", brief } as const } };

  const prompt = promptOf({ ...story.target, tasks }, story.attempt);
  expect(prompt).toMatch(/As here:.*Rename it.*Keep it/s);
  expect(prompt).not.toContain("unseen");
});
