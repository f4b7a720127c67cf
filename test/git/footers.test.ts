import { expect, test } from "vitest";
import { doneSet } from "../../src/core/footers.ts";

/** Each commit's sha is its place in the list, forty times. */
function done(...messages: string[]) {
  return doneSet(messages.map((message, index) => ({ sha: `${index}`.repeat(40), message })));
}

function revert(index: number, length = 40) {
  return `Revert\n\nThis reverts commit ${`${index}`.repeat(length)}.`;
}

test.for<[string, number[]]>([
  ["Add\n\nRefs #4", [4]],
  ["Add\r\n\r\nREFS: #4 \r\n", [4]],
  ["Add\nrefs:#4", [4]],
  ["Add\n\nRefs #4, #5 and #6.", [4, 5, 6]],
  ["Add\n\nRefs #4\nRefs #50\n\nCo-authored-by: Ada <ada@example.org>", [4, 50]],
  ["Refs #4", []],
  ["Add\n\nThis refs #4", []],
  ["Add\n\nRefs #4 is still to do", []],
  ["Add\n\n> Refs #4", []],
  ["Add\n\nRefs other/repo#4", []],
  ["Add\n\nRefs #4abc", []],
  ["Add\n\nRefs 4", []],
])("%j marks %j done", ([message, issues]) => {
  expect([...done(message).keys()]).toEqual(issues);
});

const work = "Add\n\nRefs #4";

test.for<[string, string[], number | undefined]>([
  ["a revert undoes it", [work, revert(0)], undefined],
  ["a revert by short name undoes it", [work, revert(0, 7)], undefined],
  ["a revert that repeats the footer undoes it", [work, `${revert(0)}\n\nRefs #4`], undefined],
  ["a revert of the revert restores it", [work, revert(0), revert(1)], 0],
  ["a third revert undoes it again", [work, revert(0), revert(1), revert(2)], undefined],
  ["doing it again restores it", [work, revert(0), work], 2],
  ["the newest commit stands for it", [work, work], 1],
  ["a revert can itself be the task", ["Other", `${revert(0)}\n\nRefs #4`], 1],
])("%s", ([, messages, index]) => {
  expect(done(...messages).get(4)).toBe(index?.toString().repeat(40));
});
