import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { approve, block, run, until, write } from "../../playground/model/steps.ts";
import { test, type World } from "../support/world.ts";

function pull({ github }: World) {
  const [pullRequest] = github.pullRequests();
  if (!pullRequest) throw new Error("There is no pull request");
  return pullRequest;
}

function head(world: World) {
  return pull(world).head.sha;
}

function queries({ github }: World) {
  return github.requests.filter(({ path }) => path === "/graphql").length;
}

async function delivered(world: World) {
  world.model.script(write("greeting", "hello\n"), approve("Greeted"));
  const issue = await world.maintainer.delegates({ title: "Greet" });
  await world.settle();
  return issue;
}

const log = [
  "2027-01-04T10:00:01.0000000Z \u001b[31mgreeting:1: expected hello, found helo\u001b[0m",
  "2027-01-04T10:00:02.0000000Z ##[error]Process completed with exit code 1.",
  "2027-01-04T10:00:03.0000000Z Cleaning up orphan processes",
].join("\r\n");

test("an issue goes through a question, red CI, a review and a conflict to its merge", async ({ world }) => {
  const { maintainer, teammate, model, github } = world;
  await github.commit({ ".github/factory.yml": JSON.stringify({ checks: ["! grep -s '<<<' greeting"] }) });
  model.script(write("notes", "A start\n"), block("English or French?"));
  const issue = await maintainer.delegates({ title: "Greet" });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining("English or French?")]);

  model.script(write("greeting", "helo\n"), approve("Greeted"));
  await maintainer.comments(issue, "English, please");
  await world.settle();
  expect(model.request(3).text).toContain("English, please");
  expect(pull(world)).toMatchObject({ draft: false, files: ["greeting", "notes"] });

  model.script(write("greeting", "hello\n"), approve("Mended the spelling"));
  const annotations = [{ path: "greeting", start_line: 1, end_line: 1, annotation_level: "failure", message: "Typo" }];
  const output = { title: "Spelling", summary: "One word is wrong", annotations };
  await teammate.reportsCheck(head(world), "spell", "failure", { output, log });
  await world.settle();
  for (const words of ["One word is wrong", "greeting:1: Typo", "found helo"]) {
    expect(model.request(5).text).toContain(words);
  }
  expect(model.request(5).text).not.toMatch(/orphan|10:00:01/);
  await teammate.reportsCheck(head(world), "spell", "success");

  await teammate.calls("POST", "/pulls/2/comments", { path: "notes", line: 1, body: "Only a thought" });
  const thread = () => pull(world).reviewComments.find(({ body }) => body === "Name the world")?.id ?? 0;
  // The script needs the thread's id, so the webhook waits for it.
  github.faults.webhooks("hold", { event: "pull_request_review", times: 1 });
  await teammate.requestsChanges(pull(world), "Nearly", [{ path: "greeting", line: 1, body: "Name the world" }]);
  const drafted = world.until(() => pull(world).draft);
  const replies = [{ thread: thread(), text: "It is named now." }];
  model.script(until(drafted), write("greeting", "hello world\n"), approve("Named the world", { replies }));
  await github.deliveries.release();
  await world.settle();
  expect(model.request(7).text).toContain(`Thread ${thread()}, on greeting, line 1`);
  expect(model.request(7).text).not.toContain("Only a thought");
  expect(pull(world)).toMatchObject({ draft: false, requestedReviewers: [{ login: "teammate" }] });
  expect(pull(world).reviewComments.slice(2)).toMatchObject([
    { inReplyTo: thread(), body: expect.stringContaining("It is named now.") },
  ]);

  model.script(run("grep -q '<<<' greeting && echo 'hello, world' > greeting"), approve("Kept both"));
  await github.commit({ greeting: "hello,\n" });
  await world.settle();
  expect(await maintainer.calls("GET", "/pulls/2")).toMatchObject({ mergeable: true, draft: false });

  await teammate.approves(pull(world));
  await maintainer.merges(pull(world));
  await world.settle();
  expect(github.gitSays("show", "main:greeting")).toBe("hello, world");
  expect(github.repository.issues[0]?.state).toBe("closed");
  expect(github.comments(issue)).toEqual([
    expect.stringContaining("The pull request was merged"),
    expect.stringContaining("no longer waits for an answer"),
  ]);
  expect(github.comments(pull(world))).toEqual([expect.stringContaining("Named the world")]);
  expect(await readdir(join(world.data, "computers"))).toEqual([]);
  // A timer that was set runs out by itself, and finds nothing due.
  expect((await world.redis.keys("factory:queue:*:de:*")).filter((key) => !key.includes(":timer:"))).toEqual([]);
  expect(await world.redis.exists("factory:busy")).toBe(0);
  expect(await world.redis.keys("factory:watch*")).toEqual([]);
}, 120_000);

test("a failure from before the pull request is repaired with no sweep, though a namesake passed", async ({
  world,
}) => {
  const { maintainer, teammate, model, github } = world;
  const base = github.gitSays("rev-parse", "main");
  await teammate.reportsCheck(base, "test", "failure", { workflow: "Docs" });
  github.faults.fail({ status: 403, method: "POST", path: /\/pulls$/ });
  const issue = await delivered(world);
  const pushed = github.gitSays("rev-parse", "factory/issue-1");
  await teammate.reportsCheck(pushed, "test", "failure", { workflow: "Server", log });
  await teammate.reportsCheck(pushed, "test", "success", { workflow: "Docs" });
  await world.settle();
  expect(github.pullRequests()).toEqual([]);
  expect(await world.receipts(issue)).toContain("ci.read");

  model.script(write("greeting", "hello!\n"), approve("Mended"));
  await maintainer.comments(issue, "/factory run");
  await world.settle();
  expect(model.request(3).text).toMatch(/## Server \/ test.*found helo/s);
  expect(pull(world).draft).toBe(false);
}, 120_000);

test("a CI that always fails stops at the cap, and the sweep finds what no webhook told", async ({ world }) => {
  const { maintainer, teammate, model, github } = world;
  const issue = await delivered(world);
  github.faults.webhooks("lose");
  for (const round of [1, 2, 3]) {
    if (round < 3) model.script(write("greeting", `hello ${round}\n`), approve("Tried again"));
    await teammate.reportsStatus(head(world), "deploy", "error", `Broken ${round}`);
    await world.sweep();
  }
  expect(model.request(5).text).toContain("Broken 2");
  expect(github.gitSays("rev-list", "--count", "main..factory/issue-1")).toBe("3");
  expect(pull(world).draft).toBe(true);
  expect(github.problems(issue)).toEqual([expect.stringContaining("Broken 3")]);

  github.faults.clear();
  await teammate.reportsStatus(head(world), "deploy", "success");
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining("no longer holds")]);
  expect(pull(world).draft).toBe(false);

  github.faults.webhooks("lose");
  await maintainer.merges(pull(world));
  await world.sweep();
  expect(github.status(issue)).toMatch(/merged/i);
}, 120_000);

test("failures that are not Factory's get no repair, a steer gets a follow-up, and archiving stops", async ({
  world,
}) => {
  const { maintainer, teammate, model, github } = world;
  const issue = await delivered(world);
  const base = github.gitSays("rev-parse", "main");
  const before = queries(world);
  await teammate.reportsCheck(base, "test", "failure");
  await teammate.reportsCheck(head(world), "lint", "cancelled");
  await teammate.reportsStatus(head(world), "deploy", "success");
  await world.settle();
  expect(queries(world)).toBe(before);

  await teammate.reportsCheck(head(world), "test", "failure", { log });
  await world.settle();
  await maintainer.comments(issue, "A reason to look again");
  await world.settle();
  expect(github.requests.filter(({ path, status }) => path.endsWith("/logs") && status === 200)).toHaveLength(1);

  await teammate.reportsCheck(await teammate.pushes("factory/issue-1", "Add more", "more", "more"), "lint", "failure");
  await world.sweep();
  expect((await world.receipts(issue)).filter((type) => type === "attempt.started")).toHaveLength(1);

  model.script(write("greeting", "HELLO\n"), approve("Shouted"));
  await maintainer.comments(pull(world), "/factory steer shout it");
  await world.settle();
  expect(model.request(3).text).toContain("shout it");
  expect(github.gitSays("show", "factory/issue-1:greeting")).toBe("HELLO");
  expect(pull(world)).toMatchObject({ draft: false, files: ["greeting", "more"] });

  world.tolerate(/archived/);
  github.repository.archived = true;
  github.deliveries.send("repository", { ...github.deliveries.all.at(-1)?.payload, action: "archived", sender: null });
  await world.settle();
  expect(await world.receipts(issue)).toContain("run.stopped");
}, 120_000);

test("case 5: 300 reviews cost few looks and one follow-up, with only what writers stand by", async ({ world }) => {
  const { maintainer, teammate, outsider, model, github } = world;
  const issue = await delivered(world);
  const pullRequest = pull(world);
  const before = queries(world);
  for (let count = 0; count < 150; count++) await outsider.requestsChanges(pullRequest, "Unheard");
  await world.settle();
  expect(queries(world) - before).toBeLessThanOrEqual(20);

  github.faults.webhooks("lose");
  await maintainer.requestsChanges(pullRequest, "Unheard, since approved");
  await maintainer.approves(pullRequest);
  await maintainer.dismisses(pullRequest, await teammate.requestsChanges(pullRequest, "Unheard, since dismissed"));
  const edited = await teammate.requestsChanges(pullRequest, "Plain", [{ path: "greeting", line: 1, body: "Louder" }]);
  const review = pull(world).reviews.find(({ id }) => id === edited.id);
  const bot = github.store.addAccount("linter[bot]", "Bot");
  review?.edits.push({ at: review.createdAt, by: bot });
  await teammate.calls("PUT", `/pulls/2/reviews/${edited.id}`, { body: "Unheard, since a bot had a hand in it" });
  await teammate.pushes("factory/issue-1", "Outdate the comment", "greeting", "hello there\n");
  await teammate.requestsChanges(pullRequest, "And shorter");
  for (let count = 0; count < 145; count++) await outsider.requestsChanges(pullRequest, "Unheard");

  model.script(write("greeting", "HI\n"), approve("Louder and shorter"));
  await world.sweep();
  const { text } = model.request(3);
  for (const words of ["on greeting, line 1", "Louder", "And shorter"]) expect(text).toContain(words);
  expect(text).not.toContain("Unheard");
  expect((await world.receipts(issue)).filter((type) => type === "attempt.started")).toHaveLength(2);
}, 120_000);
