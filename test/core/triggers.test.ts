import { expect, test } from "vitest";
import {
  askAgain,
  assign,
  close,
  delegate,
  issueHas,
  label,
  maintainer,
  outsider,
  repositoryHas,
  teammate,
  unassign,
} from "./snapshots.ts";
import { running, Story } from "./story.ts";

test.each([
  ["a label, then an assignment", delegate, "maintainer"],
  ["an assignment, then a label", [assign(), label()], "maintainer"],
  ["an outsider's label, then a writer's assignment", [label(outsider), assign()], "maintainer"],
  ["a label in other letters", [label(maintainer, "Ready-For-Agent"), assign()], "maintainer"],
  ["an assignment of another writer", [label(), assign(teammate)], "teammate"],
  ["a trigger followed by an outsider's other label", [...delegate, label(outsider, "bug")], "maintainer"],
])("a run starts on %s", (_, deeds, login) => {
  const story = new Story().sees(...deeds);
  expect(story.target.run).toMatchObject({ status: "running", operator: { login } });
  expect(story.live).toHaveLength(1);
});

test.each([
  ["an outsider's issue form", [label(outsider), assign(maintainer, outsider)]],
  ["an outsider's label after a writer's assignment", [assign(), label(outsider)]],
  ["an outsider's assignment after a writer's label", [label(), assign(maintainer, outsider)]],
  [
    "a writer's other label on an outsider's form",
    [label(outsider), assign(maintainer, outsider), label(maintainer, "bug")],
  ],
  ["an assignee who is no writer", [label(), assign(outsider)]],
])("promise 1: nothing starts on %s", (_, deeds) => {
  expect(new Story().sees(...deeds).receipts).toEqual([]);
});

test.each([
  ["has no assignee", [label()]],
  ["has no label", [assign()]],
  ["has two assignees", [...delegate, assign(teammate)]],
  ["is closed", [...delegate, close]],
  ["has a parent", [...delegate, issueHas({ hasParent: true })]],
  ["is in an archived repository", [...delegate, repositoryHas({ archived: true })]],
])("an issue that %s gets no stream", (_, deeds) => {
  expect(new Story().sees(...deeds)).toMatchObject({ receipts: [], refusal: "unknown_target" });
});

test("a trigger from before Factory was watching waits until a writer asks again", () => {
  const story = new Story().unseen(...delegate);
  story.watchingSince = story.now + 1000;
  expect(story.sees().receipts).toEqual([]);
  expect(story.sees(...askAgain).live).toHaveLength(1);
});

test("promise 6: looking again at one trigger records nothing", () => {
  const story = running();
  const { version } = story.target;
  expect(story.sees().sees().target.version).toBe(version);
});

test("promise 6: asking again during an attempt makes no second one", () => {
  const story = running().sees(...askAgain);
  expect(story.live).toHaveLength(1);
});

test("two triggers in one second are told apart", () => {
  const story = running();
  story.put(story.unseen(unassign(maintainer)).reading());
  story.put(story.unseen(assign()).reading());
  expect(story.target.run.status).toBe("running");
  expect(story.count("run.started")).toBe(2);
});

test("a repository with no commit stops the run before any attempt", () => {
  const story = new Story().sees(repositoryHas({ base: undefined }), ...delegate);
  expect(story.target.run).toMatchObject({ status: "stopped", problem: { code: "repository_empty" } });
  expect(story.due).toEqual(["mirror"]);
});
