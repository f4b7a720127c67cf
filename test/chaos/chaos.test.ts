import { expect, test } from "vitest";
import { cellsOf } from "./matrix.ts";
import { trial } from "./trial.ts";

test("promises 6 and 7: a worker that is killed just after its effects repeats none of them", async () => {
  const cells = cellsOf(["kill-after"], ["push", "check run", "hook action"]);
  const { targets, failures } = await trial("kill-after", cells, { seed: "1", graphs: 0 });

  expect(failures).toEqual([]);
  expect(targets).toMatchObject(cells.map((cell) => ({ ...cell, fired: true })));
}, 120_000);
