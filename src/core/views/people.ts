import { branchOf } from "../address.ts";
import { tasksOf } from "../lookup.ts";
import { ownersOf, standingOf } from "../standing.ts";
import type { Target, Task } from "../state.ts";
import type { Surface, Wording } from "../surface.ts";
import { homeOf, operatorOf } from "./problems.ts";

/** Tells each person whose turn it is, on their sub-issue, and says so there once it no longer is. */
export function turnComments(target: Target): Surface[] {
  if (target.run.status !== "running") return [];
  const told = Object.keys(target.shown).filter((key) => /^(human|hand-off):/.test(key) && target.shown[key]?.id);
  return tasksOf(target).flatMap((task): Surface[] => {
    const { issue } = task;
    const standing = standingOf(target, task);
    const values = { issue, target: target.place.number, branch: branchOf(target.place.number) };
    const asked = new Map<string, Wording>();
    if (standing.is === "human" && target.branch.head) {
      asked.set(`human:${task.id}`, {
        template: "human-task",
        own: target.settings.templates?.["human-task"],
        values: { ...values, people: peopleFor(target, task) },
      });
    }
    // An edit notifies nobody, so a new assignee gets a new comment.
    if (standing.is === "hand-off") {
      asked.set(`hand-off:${task.id}:${standing.to}`, {
        template: "hand-off",
        own: target.settings.templates?.["hand-off"],
        values: { ...values, person: standing.to },
      });
    }

    const over: Wording = { template: "turn-over", values: { ...values, done: standing.is === "done" } };
    const keys = new Set([...asked.keys(), ...told.filter((key) => key.split(":")[1] === task.id)]);
    return [...keys].map((key) => ({
      kind: "comment",
      key,
      issue: homeOf(target, issue),
      body: asked.get(key) ?? over,
    }));
  });
}

function peopleFor(target: Target, { issue }: Task): string[] {
  const authors = [issue, target.place.number].map((number) => target.issues[number]?.outline?.author);
  const people = [...new Set([...ownersOf(target, issue), ...authors])].filter((login) => login !== undefined);
  return people.length > 0 ? people : [operatorOf(target) ?? ""];
}
