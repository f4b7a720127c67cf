import { expect } from "vitest";
import { test } from "./fixture.ts";

test("an outsider labels and assigns only by opening an issue", async ({ world }) => {
  const { outsider, maintainer, announced } = world;
  await outsider("POST issues", { title: "Form", labels: ["ready"], assignees: ["maintainer", "factory[bot]"] });
  const comment = await maintainer("POST issues/1/comments", { body: "Mine" });

  expect(announced()).toEqual(["issues.opened", "issues.labeled", "issues.assigned", "issue_comment.created"]);
  expect((await outsider("GET issues/1/timeline")).body).toMatchObject([
    { event: "labeled", actor: { login: "outsider" } },
    { event: "assigned", assignee: { login: "maintainer" } },
    { event: "commented", body: "Mine" },
  ]);
  expect((await outsider("POST issues/1/labels", ["more"])).status).toBe(403);
  expect((await outsider("POST issues/1/assignees", { assignees: ["teammate"] })).status).toBe(403);
  expect((await outsider(`PATCH issues/comments/${comment.body.id}`, { body: "Theirs" })).status).toBe(403);
  expect((await outsider("PATCH issues/1", { body: "Edited" })).body.body).toBe("Edited");
  expect((await maintainer("GET collaborators/outsider/permission")).body.permission).toBe("read");
});

test("labels, assignees and state change, and lists follow", async ({ world: { maintainer } }) => {
  await maintainer("POST issues", { title: "One", labels: ["Ready now"], assignees: ["teammate"] });
  await maintainer("POST issues", { title: "Two" });

  expect((await maintainer("POST labels", { name: "ready NOW" })).body.errors).toMatchObject([
    { code: "already_exists" },
  ]);
  expect((await maintainer("GET issues?labels=ready%20now")).body).toMatchObject([{ number: 1 }]);
  expect((await maintainer("DELETE issues/1/labels/ready%20now")).body).toEqual([]);
  expect((await maintainer("DELETE issues/1/assignees", { assignees: ["teammate"] })).body.assignees).toEqual([]);
  await maintainer("PATCH issues/1", { state: "closed", state_reason: "not_planned" });
  expect((await maintainer("GET issues?state=closed")).body).toMatchObject([{ state_reason: "not_planned" }]);
  expect((await maintainer("GET issues")).body).toMatchObject([{ number: 2 }]);
});

test("comments have a size limit, take each reaction once and can be deleted", async ({ world: { app } }) => {
  await app("POST issues", { title: "One" });
  const tooLong = await app("POST issues/1/comments", { body: "x".repeat(262_145) });
  const path = `issues/comments/${(await app("POST issues/1/comments", { body: "Hello" })).body.id}`;

  expect(tooLong.body.errors[0].message).toBe("body is too long (maximum is 65536 characters)");
  expect((await app(`POST ${path}/reactions`, { content: "eyes" })).status).toBe(201);
  expect((await app(`POST ${path}/reactions`, { content: "eyes" })).status).toBe(200);
  await app(`DELETE ${path}`);
  expect((await app("GET issues/1/comments")).body).toEqual([]);
});

test("links go by id and are announced at both ends", async ({ world: { maintainer, announced } }) => {
  const ids = [];
  for (const title of ["Parent", "A", "B"]) ids.push((await maintainer("POST issues", { title })).body.id);
  const [parent, a, b] = ids;

  expect((await maintainer("POST issues/1/sub_issues", { sub_issue_id: 2 })).status).toBe(404);
  await maintainer("POST issues/1/sub_issues", { sub_issue_id: a });
  await maintainer("POST issues/1/sub_issues", { sub_issue_id: b });
  await maintainer("PATCH issues/1/sub_issues/priority", { sub_issue_id: b, before_id: a });
  await maintainer("POST issues/3/dependencies/blocked_by", { issue_id: a });

  expect((await maintainer("POST issues/2/sub_issues", { sub_issue_id: parent })).status).toBe(422);
  expect((await maintainer("GET issues/1/sub_issues")).body).toMatchObject([{ title: "B" }, { title: "A" }]);
  expect((await maintainer("GET issues/2/dependencies/blocking")).body).toMatchObject([{ title: "B" }]);
  expect(announced().slice(-4)).toEqual([
    "sub_issues.sub_issue_added",
    "sub_issues.parent_issue_added",
    "issue_dependencies.blocked_by_added",
    "issue_dependencies.blocking_added",
  ]);
});
