import { expect, test } from "vitest";
import { Settings } from "../../src/core/settings.ts";
import {
  askAgain,
  assign,
  close,
  type Deed,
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

test("a trigger that seemed old starts the run once its late webhook shows that it is not", () => {
  const story = new Story().unseen(...delegate);
  const { watchingSince } = story;
  story.watchingSince = story.now + 1000;
  expect(story.hears("status").sees().live).toEqual([]);
  story.watchingSince = watchingSince;
  expect(story.sees().live).toHaveLength(1);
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

function settingsAre(settings: object) {
  return repositoryHas({ settings: { settings: Settings.parse(settings) } });
}

function labelAs(by: typeof maintainer): Deed {
  return (before, at) => {
    const snapshot = label(by)(before, at);
    const events = snapshot.issue.events.map((event) => ({ actor: { id: by.id, login: by.login }, ...event }));
    return issueHas({ events })(snapshot, at);
  };
}

const robot = settingsAre({ labels: { agent: "robot" } });
const unassigned = settingsAre({ implementUnassigned: true });

test.each([
  ["the label that the settings name", [robot, label(maintainer, "Robot"), assign()], "maintainer"],
  ["the usual label, where the settings name another", [robot, ...delegate], undefined],
  ["a writer's label alone, where that is allowed", [unassigned, labelAs(teammate)], "teammate"],
  ["a writer's label alone, where it is not", [labelAs(teammate)], undefined],
  ["an outsider's label alone", [unassigned, labelAs(outsider)], undefined],
  ["a label on another's issue", [unassigned, assign(), labelAs(teammate)], "maintainer"],
  ["a label on an outsider's issue", [unassigned, assign(outsider), labelAs(teammate)], undefined],
])("who operates after %s", (_, deeds, login) => {
  const started = new Story().sees(...deeds).receipts.find(({ type }) => type === "run.started");
  expect(started?.operator.login).toBe(login);
});

test("an unassigned run goes on until an outsider makes the issue someone else's", () => {
  const story = new Story().sees(unassigned, labelAs(teammate)).sees();
  expect(story.target.run.status).toBe("running");
  expect(story.sees(assign(outsider, outsider)).target.run).toMatchObject({ problem: { code: "operator_changed" } });
});

test("a base branch that does not exist is named", () => {
  const story = new Story().sees(settingsAre({ base: "next" }), repositoryHas({ base: undefined }), ...delegate);
  expect(story.target.run).toMatchObject({ status: "stopped", problem: { code: "base_missing", detail: "next" } });
});

test("a writer who asks for an unassigned issue that an outsider labelled is its operator", () => {
  const story = new Story().sees(unassigned, labelAs(outsider)).hears("run").sees().sees();
  expect(story.target.run).toMatchObject({ status: "running", operator: { login: "maintainer" } });
  expect(story.sees(assign(outsider, outsider)).target.run).toMatchObject({ problem: { code: "operator_changed" } });
});

test("to unassign the operator stops the run, even where no assignee is needed", () => {
  const story = new Story().sees(unassigned, labelAs(outsider), assign()).sees(unassign(maintainer));
  expect(story.target.run).toMatchObject({ problem: { code: "operator_changed" } });
});
