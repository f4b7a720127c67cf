import { expect } from "vitest";
import { test } from "./fixture.ts";

const proposal = { title: "Greet", head: "factory/issue-1", base: "main", body: "Closes #1" };
const push = ["push", "origin", "HEAD:refs/heads/factory/issue-1"];

test("a pull request goes from a push to a merge that closes its issue", async ({ world }) => {
  const { app, maintainer, clone, announced } = world;
  await maintainer("POST issues", { title: "Greet" });
  const { git, commit } = await clone(app.token);
  await git(...push);
  expect((await app("POST pulls", proposal)).body.errors[0].message).toMatch("No commits between");

  await commit("greet.txt", "hello\n");
  await git(...push);
  const opened = await app("POST pulls", { ...proposal, draft: true });
  expect((await app("POST pulls", proposal)).body.errors[0].message).toMatch("already exists for acme:factory/issue-1");
  const sha = await commit("README.md", "changed\n");
  await git(...push);

  expect((await app("GET pulls/2")).body).toMatchObject({ head: { sha }, mergeable: true });
  expect((await app("GET pulls/2/commits")).body).toHaveLength(2);
  expect((await app("GET pulls/2/files")).body).toMatchObject([
    { filename: "README.md", status: "modified", additions: 1, deletions: 1 },
    { filename: "greet.txt", status: "added", patch: "@@ -0,0 +1 @@\n+hello" },
  ]);
  expect((await app("GET compare/main...factory/issue-1")).body).toMatchObject({ status: "ahead", ahead_by: 2 });
  expect((await maintainer("PUT pulls/2/merge")).status).toBe(405);

  const ready =
    "mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { clientMutationId } }";
  await app.graphql(ready, { id: opened.body.node_id });
  await maintainer("PUT pulls/2/merge");

  expect((await app("GET issues/1")).body.state).toBe("closed");
  expect((await app("GET contents/greet.txt")).body.content).toBe(btoa("hello\n"));
  expect((await app("GET pulls/2", undefined, { accept: "application/vnd.github.diff" })).body).toMatch("+hello");
  expect(announced().slice(3)).toEqual([
    "pull_request.opened",
    "pull_request.synchronize",
    "push",
    "pull_request.ready_for_review",
    "pull_request.closed",
    "push",
    "issues.closed",
  ]);
});

test("a conflicting pull request takes reviews, cannot merge, and closes with its branch", async ({ world }) => {
  const { app, maintainer } = world;
  const { sha } = (await app("GET git/ref/heads/main")).body.object;
  await app("POST git/refs", { ref: `refs/heads/${proposal.head}`, sha });
  await app("PUT contents/a/b.txt", { message: "Ours", content: btoa("ours"), branch: proposal.head });
  await maintainer("PUT contents/a/b.txt", { message: "Theirs", content: btoa("theirs") });
  await app("POST pulls", proposal);
  const comments = [{ path: "a/b.txt", line: 1, body: "Why?" }];
  await maintainer("POST pulls/1/reviews", { event: "REQUEST_CHANGES", comments });

  expect((await maintainer("PUT contents/a/b.txt", { message: "Blind", content: "" })).status).toBe(422);
  expect((await app("POST pulls/1/reviews", { event: "APPROVE" })).status).toBe(422);
  expect((await app("GET pulls/1/reviews")).body).toMatchObject([{ state: "CHANGES_REQUESTED" }]);
  expect((await app("GET pulls/1/comments")).body).toMatchObject(comments);
  expect((await maintainer("PUT pulls/1/merge")).status).toBe(405);
  await maintainer(`DELETE git/refs/heads/${proposal.head}`);
  expect((await app("GET pulls/1")).body).toMatchObject({ state: "closed", merged: false });
  expect((await app("GET branches")).body).toMatchObject([{ name: "main" }]);
});

test("git refuses strangers, readers and the App's changes to workflows", async ({ world }) => {
  const { app, maintainer, outsider, clone, mint } = world;
  await expect(clone(undefined)).rejects.toThrow("could not read Username");
  for (const token of [outsider.token, (await mint({ permissions: { contents: "read" } })).body.token]) {
    await expect((await clone(token)).git(...push)).rejects.toThrow("403");
  }

  const { git, commit } = await clone(app.token);
  await commit("mine.txt", "mine\n");
  await git(...push);
  await maintainer("PUT contents/.github/workflows/ci.yml", { message: "Add CI", content: btoa("on: push") });
  await git("pull", "--no-rebase", "origin", "main");
  await git(...push);
  await commit(".github/workflows/ci.yml", "on: issues");
  await expect(git(...push)).rejects.toThrow(
    "create or update workflow `.github/workflows/ci.yml` without `workflows`",
  );
});

test("check runs and statuses hang on a known commit", async ({ world: { app, maintainer, announced } }) => {
  const { sha } = (await app("GET commits/main")).body;
  expect((await app("POST check-runs", { name: "Factory", head_sha: "a".repeat(40) })).status).toBe(422);
  const path = `check-runs/${(await app("POST check-runs", { name: "Factory", head_sha: sha })).body.id}`;

  expect((await app(`PATCH ${path}`, { output: { title: "No summary" } })).status).toBe(422);
  expect((await maintainer(`PATCH ${path}`, { conclusion: "success" })).status).toBe(403);
  await app(`PATCH ${path}`, { conclusion: "failure" });
  await maintainer(`POST ${path}/rerequest`);
  await maintainer(`POST statuses/${sha}`, { state: "error" });

  expect((await app("GET commits/main/check-runs")).body.check_runs).toMatchObject([{ status: "completed" }]);
  expect((await app("GET commits/main/status")).body.state).toBe("failure");
  expect(announced()).toEqual(["check_run.created", "check_run.completed", "check_run.rerequested"]);
});
