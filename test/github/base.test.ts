import { expect, test } from "vitest";
import { findBase } from "../../src/github/base.ts";
import { close } from "../core/snapshots.ts";
import { landed, landing, running } from "../core/story.ts";

/** The base that is found when the setting says `next`, and an open pull request of this author's aims at `main`. */
async function baseOf(story, author?: string) {
  const pull = { number: 8, state: "open", baseRefName: "main", author: { __typename: "User", login: author } };
  const repository = {
    defaultBranchRef: { name: "main", target: { oid: "m1" } },
    base: { target: { oid: "n1" } },
    pullRequests: author ? [{ ...pull, viewerDidAuthor: author === "factory" }] : [],
  };
  const isWriter = async (login: string) => login === "maintainer";
  return (await findBase({ repository, asked: "next", isWriter }, story.target, "next"))?.branch;
}

test.each([
  ["an agent is at its first task", running, "next"],
  ["a candidate is being checked", landing, "main"],
  ["there is a branch", landed, "main"],
  ["the run has stopped", () => landed().sees(close), "next"],
])("with no pull request, a new setting while %s", async (_, given, base) => {
  expect(await baseOf(given())).toBe(base);
});

test.each([
  ["factory", "main"],
  ["maintainer", "main"],
  ["outsider", "next"],
])("promise 1: with a pull request that %s opened, the base is %s", async (author, base) => {
  expect(await baseOf(running(), author)).toBe(base);
});
