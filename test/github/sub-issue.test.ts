import { ProbotOctokit } from "probot";
import { expect } from "vitest";
import type { Surface } from "../../src/core/surface.ts";
import { writeLink, writeSubIssue } from "../../src/github/surfaces/sub-issue.ts";
import { test as base } from "../stand-in/fixture.ts";

const surface: Surface<"sub-issue"> = {
  kind: "sub-issue",
  key: "sub-issue:5:2",
  parent: 1,
  title: "Add the cart",
  body: { template: "sub-issue", values: { body: "A cart." } },
  label: "ready-for-agent",
  blockedBy: [2],
  since: Date.now(),
};

const test = base.extend({
  rig: async ({ world: { github, app, maintainer, outsider } }, use) => {
    await maintainer("POST issues", { title: "Parent" });
    await maintainer("POST issues", { title: "Blocker" });
    await outsider("POST issues", { title: "Forged", body: `<!-- factory:${surface.key} -->` });
    const plain = { retry: { enabled: false }, throttle: { enabled: false } };
    const octokit = new ProbotOctokit({ baseUrl: github.api, auth: { token: app.token }, ...plain });
    const repository = { owner: "acme", repo: "widgets" };
    const site = (unsure: boolean) => ({ octokit, repository, botLogin: "factory[bot]", id: undefined, unsure });
    await use({ site, faults: github.faults, issues: github.store.repository(github.repo)?.issues });
  },
});

const writes = [/issues$/, /blocked_by$/, /sub_issues$/];

test.for(writes.flatMap((path) => (["before", "after"] as const).map((when) => ({ path, when }))))(
  "a failure $when $path leaves one whole sub-issue",
  async ({ path, when }, { rig: { site, faults, issues } }) => {
    faults.fail({ status: 502, method: "POST", path, when });
    await expect(writeSubIssue(site(false), surface)).rejects.toMatchObject({ status: 502 });

    expect(await writeSubIssue(site(true), surface)).toEqual({ id: 4 });
    expect(issues.slice(3)).toMatchObject([
      { parent: { number: 1 }, blockedBy: [{ number: 2 }], labels: [{ name: "ready-for-agent" }] },
    ]);
  },
);

test("a duplicate is detached and closed", async ({ rig: { site, issues } }) => {
  await writeSubIssue(site(false), surface);
  await writeSubIssue(site(false), surface);

  expect(await writeSubIssue(site(true), surface)).toEqual({ id: 4 });
  expect(issues[0].subIssues).toMatchObject([{ number: 4, state: "open" }]);
  expect(issues[4]).toMatchObject({ stateReason: "not_planned", labels: [], body: expect.stringMatching(/^F.*#4/) });
});

test("a link can be repeated, and takes no issue from another parent", async ({ rig: { site, issues } }) => {
  const link = { kind: "link", key: surface.key, parent: 1, issue: 2 } as const;
  await writeLink(site(false), link);

  expect(await writeLink(site(true), link)).toEqual({ id: 2 });
  await expect(writeLink(site(false), { ...link, parent: 3 })).rejects.toMatchObject({ status: 422 });
  expect(issues[1].parent.number).toBe(1);
});

test("the planner's title is one line that mentions nobody and closes nothing", async ({ rig: { site, issues } }) => {
  await writeSubIssue(site(false), { ...surface, title: "Ask @ann\nand fix #1" });
  expect(issues[3].title).toBe("Ask @\u2060ann and f\u2060ix #1");
});
