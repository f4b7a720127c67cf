import { expect, test } from "vitest";
import { vetSubIssue } from "../../src/github/issue.ts";
import { IssuesAnswer } from "../../src/github/snapshot-query.ts";
import { family, free, sub } from "../core/family.ts";

test("a blocker that GitHub lists as null holds its own task, and no other", () => {
  const none = { nodes: [] };
  const node = {
    ...{ id: "I_10", number: 10, state: "OPEN", stateReason: null, title: "Title", body: "" },
    ...{ createdAt: "2026-01-01T00:00:00Z", versions: none, lastEditedAt: null, author: null, editor: null },
    ...{ labels: none, assignees: none, children: none, renames: none, attachments: none },
    comments: { ...none, pageInfo: { hasPreviousPage: false, startCursor: null } },
    blockedBy: { nodes: [null] },
  };
  const home = { repositoryId: 1, repository: "acme/app", url: "https://github.com/acme/app", isPrivate: true };
  const vetting = { home, botLogin: "factory[bot]", writers: new Set<string>() };
  const linked = IssuesAnswer.parse({ nodes: [node] }).nodes.flatMap((issue) =>
    issue ? vetSubIssue(vetting, { ...issue, parent: 7 }).linked : [],
  );

  expect(family(sub(10, { linked }), sub(11, free)).standings).toEqual({ 10: "held blocker_unknown", 11: "ready" });
});
