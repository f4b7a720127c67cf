import { expect, test } from "vitest";
import { troubles } from "../../src/core/stage.ts";
import { askAgain, comment, delegate, edit, issueHas, maintainer, outsider, teammate } from "./snapshots.ts";
import { running, Story } from "./story.ts";

function known({ target }: Story) {
  return target.issues[7];
}

test("a writer's asking approves the text as it stood", () => {
  const story = new Story().unseen(edit(outsider, { body: "Earlier" })).sees(...delegate);
  expect(known(story)?.text?.body).toBe("Earlier");
});

test("a writer's later edit is taken", () => {
  expect(known(running().sees(edit(teammate, { body: "Later" })))?.text?.body).toBe("Later");
});

test.each([
  ["edit of the body", [edit(outsider, { body: "UNAPPROVED" })]],
  ["edit of the title", [edit(outsider, { title: "UNAPPROVED" })]],
  ["body under a writer's new title", [edit(outsider, { body: "UNAPPROVED" }), edit(maintainer, { title: "New" })]],
  ["comment", [comment(1, outsider, "UNAPPROVED")]],
  ["edit of a writer's comment", [comment(1, maintainer, "UNAPPROVED", { byWriter: false })]],
])("promise 1: an outsider's %s enters no receipt", (_, deeds) => {
  const story = running()
    .sees(...deeds)
    .sees();
  expect(JSON.stringify(story.receipts)).not.toContain("UNAPPROVED");
  expect(known(story)?.text?.body).toBe("Say hello.");
});

test.each([
  ["in the second of the asking", 0],
  ["after the asking", 1000],
])("promise 1: an outsider's edit %s holds the task until a writer asks again", (_, delay) => {
  const story = new Story().unseen(...delegate);
  story.now += delay;
  story
    .unseen(edit(outsider, { body: "Swapped" }))
    .sees()
    .sees();
  expect(troubles(story.target)).toMatchObject([{ at: 7, problem: { code: "text_not_approved" } }]);
  expect(story.live).toEqual([]);

  story.sees(...askAgain);
  expect(known(story)?.text?.body).toBe("Swapped");
  expect(story.live).toHaveLength(1);
});

test("promise 1: asking again does not approve a second edit in that very second", () => {
  const story = running()
    .sees(edit(outsider, { body: "Read" }))
    .sees(...askAgain, edit(outsider, { body: "Unread" }));
  expect(known(story)?.text?.body).not.toBe("Unread");
});

test.each([
  ["added", [comment(2, teammate, "Two")], ["One", "Two"]],
  ["edited", [comment(1, maintainer, "Uno")], ["Uno"]],
  ["deleted", [issueHas({ comments: [] })], []],
  ["edited by an outsider", [comment(1, maintainer, "Evil", { byWriter: false })], []],
  [
    "scrolled out of the page",
    [issueHas({ comments: [], allComments: false }), comment(2, outsider, "Noise")],
    ["One"],
  ],
])("writers' comments follow one that is %s", (_, deeds, bodies) => {
  const story = running()
    .sees(comment(1, maintainer, "One"))
    .sees(...deeds);
  expect(known(story)?.comments.map(({ body }) => body)).toEqual(bodies);
});
