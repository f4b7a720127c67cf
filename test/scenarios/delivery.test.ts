import { expect } from "vitest";
import { answer, approve, block, refuse, run, say, until, write } from "../../playground/model/steps.ts";
import { test, type World } from "../support/world.ts";

test("a labelled, assigned issue becomes a ready pull request", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(write("greet.ts", "greet();\n"), approve("Added a **greeting**"));
  const issue = await maintainer.opens({ title: "Add a greeting", body: "Say hello." });
  await maintainer.comments(issue, "Keep it short.");
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await world.settle();

  expect(model.request(1).text).toMatch(/Add a greeting.*Say hello\..*Keep it short\./s);
  const [pull] = github.pullRequests();
  expect(github.pullRequests()).toMatchObject([
    {
      title: "Add a greeting",
      draft: false,
      labels: ["factory"],
      files: ["greet.ts"],
      head: { ref: "factory/issue-1" },
    },
  ]);
  expect(pull.body).toMatch(/^Closes #1$.*Not verified.*Added a \*\*greeting\*\*.*with [1-9][\d,]* tokens/ms);
  expect(github.gitSays("log", "--format=%an%n%B", "main..factory/issue-1")).toMatch(
    /^factory\[bot]\nAdd a greeting\n\nRefs #1\n\nFactory-Attempt: \S+\nCo-authored-by: maintainer <\d+\+maintainer@\S+>\n$/,
  );
  expect(github.repository.checkRuns).toMatchObject([{ sha: pull.head.sha, conclusion: "neutral" }]);
  expect(github.comments(issue)).toEqual([expect.stringMatching(/#2 is ready for review.*not verified/s)]);
  expect(github.repository.issues[1].timeline.map(({ event }) => event)).toContain("ready_for_review");
});

test("the candidate is the work tree, also when the agent committed on another branch", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(
    run(`git switch -qc mine; printf '\\0\\1\\2' > blob.bin; git add .; git commit -qm $'Mine\\n\\nRefs #4'
      echo 'echo hi' > hi.sh; chmod +x hi.sh; ln -s hi.sh link; rm README.md`),
    approve("Rearranged"),
  );
  await maintainer.delegates({ title: "Rearrange" });
  await world.settle();

  expect(
    github.gitSays("ls-tree", "--format=%(objectmode) %(objectsize) %(path)", "factory/issue-1").split("\n"),
  ).toEqual(["100644 3 blob.bin", "100755 8 hi.sh", "120000 5 link"]);
  expect(github.gitSays("log", "--format=%B", "main..factory/issue-1")).not.toContain("Refs #4");
  expect(github.branches()).toEqual(["factory/issue-1", "main"]);
});

test("a partial result gets another pass, which starts from the work so far", async ({ world }) => {
  const { maintainer, model, github } = world;
  const completion = { changed: ["one"], proof: [], remaining: ["Write the second file"] };
  model.script(write("one.txt", "1\n"), answer({ outcome: "partial", completion }));
  model.script(run("cp one.txt two.txt"), approve("Both files"));
  await maintainer.delegates({ title: "Two files" });
  await world.settle();

  expect(model.request(3).text).toContain("Remaining: Write the second file");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["one.txt", "two.txt"] }]);
});

test("case 23: prose for a result is asked about once", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(write("a.txt", "a\n"), say("All done!"), approve("Added a"));
  await maintainer.delegates({ title: "Add a" });
  await world.settle();

  expect(model.request(3).text).toContain("not a valid result");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);
});

test.for<[string, Parameters<World["model"]["script"]>, RegExp]>([
  ["case 6: no change", [approve("It was fixed last week.")], /changed nothing.*fixed last week/s],
  ["blocked", [block("Which database?")], /needs an answer.*Which database\?/s],
  ["case 23: prose twice", [say("Done!"), say("Really done!")], /without a valid result.*Really done!/s],
  ["a refused key", [refuse(401)], /refused Factory's key/],
])("promise 10: %s gives no pull request, and a comment with the next step", async ([, steps, says], { world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/provider refused a request/);
  model.script(...steps);
  const issue = await maintainer.delegates({ title: "Fix it" });
  await world.settle();
  await world.sweep();

  expect(github.problems(issue)).toEqual([expect.stringMatching(says)]);
  expect(github.problems(issue)[0]).toMatch(/@maintainer.*\*\*Next:\*\* \w/s);
  expect(github.pullRequests()).toEqual([]);
  expect(github.branches()).toEqual(["main"]);
  expect((await world.receipts(issue)).filter((type) => type === "attempt.queued")).toHaveLength(1);
});

test("a blocked task goes on from its work when a writer answers", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.script(write("schema.sql", "-- todo\n"), block("Which database?"));
  model.script(write("db.txt", "postgres\n"), approve("Used PostgreSQL"));
  const issue = await maintainer.delegates({ title: "Add a schema" });
  await world.settle();
  await maintainer.comments(issue, "Use PostgreSQL.");
  await world.settle();

  expect(model.request(3).text).toContain("Use PostgreSQL.");
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["db.txt", "schema.sql"] }]);
  expect(github.problems(issue)).toEqual([expect.stringContaining("no longer waits for an answer")]);
});

test("promise 9: an agent that never finishes stops at the cap on passes", async ({ world }) => {
  const { maintainer, model, github } = world;
  model.otherwise(() => [answer({ outcome: "changes_requested" })]);
  const issue = await maintainer.delegates({ title: "Endless" });
  await world.settle();

  expect(model.requests).toHaveLength(4);
  expect(github.problems(issue)).toEqual([expect.stringContaining("passes_spent")]);
});

test("case 21: a branch that already holds the footer gets its pull request, and no agent runs", async ({ world }) => {
  const { maintainer, model, github } = world;
  const issue = await maintainer.opens({ title: "Done by hand" });
  await github.inClone(
    "echo x > x.txt; git add .; git commit -qm X -m 'Refs #1'; git push -q origin HEAD:factory/issue-1",
  );
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["x.txt"] }]);
  expect(model.requests).toEqual([]);
});

test("promise 3: a person's push during the attempt is built on, never overwritten", async ({ world }) => {
  const { maintainer, model, github } = world;
  const pushed = model
    .asked(1)
    .then(() =>
      github.inClone("echo x > theirs.txt; git add .; git commit -qm Theirs; git push -q origin HEAD:factory/issue-1"),
    );
  model.script(until(pushed), write("ours.txt", "y\n"), approve("Ours"));
  await maintainer.delegates({ title: "Ours" });
  await pushed;
  await world.settle();

  expect(github.gitSays("log", "--format=%s", "main..factory/issue-1")).toBe("Ours\nTheirs");
  expect(github.pullRequests()).toMatchObject([{ files: ["ours.txt", "theirs.txt"] }]);
});

test("a push that GitHub refuses keeps the work and names the remedy", async ({ world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/workflow/);
  model.script(write(".github/workflows/ci.yml", "on: push\n"), approve("Added CI"));
  const issue = await maintainer.delegates({ title: "Add CI" });
  await world.settle();

  expect(github.problems(issue)).toEqual([expect.stringMatching(/\*\*Workflows\*\* permission.*work so far is kept/s)]);
  expect(github.pullRequests()).toEqual([]);
});
