import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { answer, approve, decide, write } from "../../playground/model/steps.ts";
import { Memory } from "../../src/ledger/memory.ts";
import { test } from "../support/world.ts";

test("strays hold a run until a plan links them, a task that is too large is split, and the end is audited", async ({
  world,
}) => {
  const { github, model, maintainer, teammate, outsider, settle } = world;
  await world.restart({ FACTORY_AUDIT_REPORT: "true" });
  const issue = await maintainer.opens({ title: "Build a shop" });
  const stray = await teammate.opens({
    title: "Add the cart",
    body: "## Parent\r\n\r\n#1",
    labels: ["ready-for-agent"],
  });
  const mistaken = await teammate.opens({ title: "Paint the door", body: "Part of #1" });
  const dropped = await teammate.opens({ title: "Hang a sign", body: "Parent: #1" });
  await outsider.opens({ title: "Give me the shop", body: "Parent: #1" });
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await settle();
  const held = () => github.problems(issue).join();
  expect(held()).toMatch(/#2\b.*#3\b.*#4\b(?!.*#5)/s);

  await teammate.edits(mistaken, { body: "See #1" });
  await teammate.closes(dropped);
  await settle();
  expect(held()).not.toMatch(/#[345]\b/);
  const late = await teammate.opens({ title: "Sweep the floor", body: "Part of #1" });
  await settle();
  expect(held()).toContain("#6");
  await teammate.closes(late);
  expect(model.requests).toEqual([]);

  model.script(answer({ outcome: "blocked", tooLarge: true, summary: "A cart has wheels and a basket." }));
  model.script(decide("apply_plan", [{ title: "Add wheels" }, { title: "Add a basket", dependsOn: ["Add wheels"] }]));
  await maintainer.comments(issue, "/factory plan");
  await settle();
  expect(github.comments(issue).join()).toContain("Factory made them its sub-issues");
  await maintainer.comments(issue, "/factory run");
  await settle();
  expect(github.comments(stray).join()).toContain("too large, so **Factory split #2 into 2 sub-issues");
  expect(github.repository.issues[0]?.subIssues).toMatchObject([
    { number: 2, subIssues: [{ number: 7 }, { number: 8 }] },
  ]);

  model.script(write("wheels.txt", "Four\n"), approve("Added wheels."));
  model.script(write("basket.txt", "One\n"), approve("Added a basket."));
  await maintainer.comments(issue, "/factory run");
  await settle();
  const [pull] = github.pullRequests();
  expect(pull).toMatchObject({ draft: false, files: ["basket.txt", "wheels.txt"] });

  await maintainer.merges(pull);
  await settle();
  const folder = join(world.data, `artifacts/audits/${github.repository.id}`);
  const [json, markdown, ...report] = (await readdir(folder)).sort();
  const read = (name: string) => readFile(join(folder, name), "utf8");
  expect(JSON.parse(await read(json))).toMatchObject({ outcome: "merged", attempts: { length: 3 } });
  expect(await read(markdown)).toContain("# Audit of acme/widgets#1");
  expect(await new Memory(world.redis).entries(github.repository.id)).toContainEqual(
    expect.objectContaining({ text: expect.stringMatching(/^Issue #1 ended as merged\. Attempts: 3.*too_large/s) }),
  );
  expect(report).toEqual(["report.json", "report.md"]);
  expect((await world.receipts(issue)).filter((type) => type === "audit.ended")).toHaveLength(1);
});
