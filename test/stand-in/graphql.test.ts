import { expect } from "vitest";
import { test } from "./fixture.ts";

const inRepository = (fields) => `{ repository(owner: "acme", name: "widgets") { ${fields} } }`;

test("one query reads an issue, its history and the settings", async ({ world: { app, maintainer } }) => {
  await maintainer("PUT contents/.github/factory.yml", { message: "Set up", content: btoa("checks: []") });
  await maintainer("POST issues", { title: "One", labels: ["ready"], assignees: ["teammate"] });
  const comment = (await app("POST issues/1/comments", { body: "Started" })).body;
  await maintainer(`PATCH issues/comments/${comment.id}`, { body: "Changed" });

  const answer = await app.graphql(
    inRepository(`
      defaultBranchRef { name target { ... on Commit { history(first: 1) { nodes { message } } } } }
      ref(qualifiedName: "refs/heads/absent") { name }
      object(expression: "HEAD:.github") { ... on Tree { entries { name object { ... on Blob { text } } } } }
      issue(number: 1) {
        parent { number }
        comments(last: 5) { nodes { fullDatabaseId viewerDidAuthor author { __typename login } editor { login } } }
        timelineItems(last: 5, itemTypes: [ASSIGNED_EVENT]) { nodes { ... on AssignedEvent { actor { login } } } }
      }`),
  );

  expect(answer.errors).toBeUndefined();
  expect(answer.data.repository).toMatchObject({
    defaultBranchRef: { name: "main", target: { history: { nodes: [{ message: "Set up" }] } } },
    ref: null,
    object: { entries: [{ name: "factory.yml", object: { text: "checks: []" } }] },
    issue: { parent: null, timelineItems: { nodes: [{ actor: { login: "maintainer" } }] } },
  });
  expect(answer.data.repository.issue.comments.nodes).toEqual([
    {
      fullDatabaseId: String(comment.id),
      viewerDidAuthor: true,
      author: { __typename: "Bot", login: "factory" },
      editor: { login: "maintainer" },
    },
  ]);
});

test("connections page both ways, even past an item that has left the list", async ({ world: { app } }) => {
  for (const title of ["A", "B", "C"]) await app("POST issues", { title });
  async function page(paging) {
    const query = inRepository(
      `issues(states: OPEN, ${paging}) { nodes { title } pageInfo { endCursor hasNextPage } }`,
    );
    return (await app.graphql(query)).data.repository.issues;
  }
  const { endCursor, hasNextPage } = (await page("first: 2")).pageInfo;
  await app("PATCH issues/2", { state: "closed" });

  expect(hasNextPage).toBe(true);
  expect((await page(`first: 2, after: "${endCursor}"`)).nodes).toEqual([{ title: "C" }]);
  expect((await page(`last: 2, before: "${endCursor}"`)).nodes).toEqual([{ title: "A" }]);
});

test("a missing node spoils only its own place", async ({ world: { app } }) => {
  const { node_id } = (await app("POST issues", { title: "One" })).body;
  expect(await app.graphql(`{ nodes(ids: ["${node_id}", "I_0"]) { ... on Issue { title } } }`)).toMatchObject({
    data: { nodes: [{ title: "One" }, null] },
    errors: [{ type: "NOT_FOUND", path: ["nodes", 1] }],
  });
});

test("what GitHub refuses, and what the stand-in lacks, is an error", async ({ world: { app, as, mint } }) => {
  const blind = as((await mint({ permissions: { issues: "read" } })).body.token);
  const error = async (fields, caller = app) => (await caller.graphql(inRepository(fields))).errors[0];

  expect((await error("nonsense")).message).toMatch("Cannot query field");
  expect((await error("description")).type).toBe("NOT_IMPLEMENTED");
  expect((await error('labels(first: 1, query: "a") { totalCount }')).type).toBe("NOT_IMPLEMENTED");
  expect((await error("issues { nodes { id } }")).type).toBe("MISSING_PAGINATION_BOUNDARIES");
  expect((await error("issues(first: 101) { nodes { id } }")).type).toBe("EXCESSIVE_PAGINATION");
  expect((await error("issue(number: 9) { id }")).type).toBe("NOT_FOUND");
  expect((await error('object(expression: "HEAD:README.md") { oid }', blind)).type).toBe("FORBIDDEN");
});
