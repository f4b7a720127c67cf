import { expect } from "vitest";
import { requireSignatures } from "../../playground/github/git/signatures.ts";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import { Person } from "../../playground/person.ts";
import { test, type World } from "../support/world.ts";

const branch = "factory/issue-1";

test("case 12: where a ruleset demands it every commit is signed, the merge too", async ({ world }) => {
  const { maintainer, model, github } = world;
  world.tolerate(/will be tried again/);
  await github.commit({ ".github/factory.yml": "checks: [test -f mended]", "old/file": "x" });
  await requireSignatures(github.repository.git, "factory/*");
  github.faults.fail({ status: 502, method: "POST", path: /\/git\/commits$/, when: "after" });
  model.script(
    run(`printf '\\0\\1\\377' > blob.bin; printf '\\357\\273\\277é\\r\\n' > saved.txt; rm -r old; : > old
      echo 'echo hi' > hi.sh; chmod +x hi.sh; ln -s hi.sh link`),
    approve("Rearranged"),
  );
  await maintainer.delegates({ title: "Rearrange" });
  await world.settle();
  await github.commit({ mended: "" });
  await world.settle();

  const commits = github.gitSays("rev-list", `main..${branch}`).split("\n");
  expect(commits.map((sha) => github.gitSays("cat-file", "commit", sha))).toEqual([
    expect.stringMatching(/^parent \w+\nparent \w+\n.*^gpgsig /ms),
    expect.stringMatching(/^author factory\[bot].*^gpgsig .*^Refs #1$/ms),
  ]);
  expect(github.gitSays("ls-tree", "--format=%(objectmode) %(objectsize) %(path)", branch).split("\n")).toEqual(
    expect.arrayContaining([
      "100644 3 blob.bin",
      "100755 8 hi.sh",
      "120000 5 link",
      "100644 0 old",
      "100644 7 saved.txt",
    ]),
  );
  expect(github.pullRequests()).toMatchObject([{ draft: false, body: expect.stringContaining(commits[0]) }]);
  expect(github.repository.checkRuns.at(-1)).toMatchObject({ sha: commits[0], conclusion: "success" });
  expect(github.requests.filter(({ method, path }) => method === "POST" && path.endsWith("/blobs"))).toHaveLength(1);
  expect(github.branches()).toEqual([branch, "main"]);
});

test("case 9, case 14, case 16: an odd base, a fork's namesake and no drafts, on an Enterprise Server", async ({
  world,
}) => {
  const { model, github } = world;
  const base = "release/2026.07+開発#1";
  await github.commit({ ".github/factory.yml": `base: "${base}"` });
  await world.maintainer.branches(base);
  const issue = await world.maintainer.opens({ title: "Add a" });
  await world.maintainer.branches("theirs");
  await world.maintainer.pushes("theirs", "Theirs", "theirs.txt", "x");
  await world.outsider.calls("POST", "/pulls", { title: "From a fork", head: "theirs", base });
  await world.settle();
  Object.assign(github.repository.issues[1].pull?.head ?? {}, { ref: `outsider:${branch}` });
  github.repository.drafts = false;
  await world.stop();
  const api = github.becomeEnterprise();
  await world.restart({ GITHUB_API_URL: api });

  // After a create that failed, Factory looks for an open pull request from its branch.
  world.tolerate(/will be tried again/);
  github.faults.fail({ status: 502, method: "POST", path: /\/pulls$/ });
  const maintainer = new Person("maintainer", github.tokens.maintainer, `${api}/repos/${github.repo}`);
  model.script(write("a.txt", "a\n"), approve("Added a"));
  model.script(write("b.txt", "b\n"), approve("Added b"));
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await world.settle();
  await maintainer.comments(issue, "/factory steer add b too");
  await world.settle();

  const [theirs, ours] = github.pullRequests();
  expect(theirs).toMatchObject({ title: "From a fork", body: "", labels: [] });
  expect(ours).toMatchObject({ title: "Add a", draft: false, base: { ref: base }, files: ["a.txt", "b.txt"] });
  expect(ours.body).toContain("`Closes` acts only on the default branch");
  const titles = github.repository.issues[2].timeline.flatMap((one) => (one.event === "renamed" ? [one.from] : []));
  expect(titles).toEqual(["[WIP] Add a", "Add a", "[WIP] Add a"]);
  expect(github.problems(issue)).toEqual([]);
});

/** Has the act happen, with no webhook, while the second of two tasks runs. */
async function inMidRun(world: World, act: (pull: { number: number }, branch: string) => Promise<unknown>) {
  const { maintainer, model, github } = world;
  const issue = await maintainer.opens({ title: "Two steps" });
  for (const title of ["One", "Two"]) await maintainer.opensUnder(issue, { title });
  const ref = `factory/issue-${issue.number}`;
  const find = () => github.repository.issues.find(({ pull, labels }) => pull?.head.ref === ref && labels.length > 0);
  const acted = world.until(find).then(async () => {
    github.faults.webhooks("lose");
    Object.assign(find()?.pull ?? {}, { draft: false });
    await act({ number: find()?.number ?? 0 }, ref);
  });
  model.script(write(`one-${issue.number}`, "1\n"), approve("One"));
  model.script(until(acted), write("two", "2\n"), approve("Two"));
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await acted;
  await world.settle();
  github.faults.clear();
  return { issue, ref, receipts: await world.receipts(issue) };
}

test("case 18: after a merge or a close that no webhook told of, nothing is pushed", async ({ world }) => {
  const { maintainer, github } = world;
  const merged = await inMidRun(world, async ({ number }, ref) => {
    await maintainer.calls("PUT", `/pulls/${number}/merge`, {});
    await maintainer.calls("DELETE", `/git/refs/heads/${ref}`);
  });
  expect(merged.receipts).toContain("run.merged");
  expect(github.branches()).toEqual(["main"]);
  expect(github.repository.issues.flatMap(github.problems)).toEqual([]);

  const closed = await inMidRun(world, ({ number }) =>
    maintainer.calls("PATCH", `/pulls/${number}`, { state: "closed" }),
  );
  expect(github.status(closed.issue)).toContain("pull_request_closed");
  expect(github.gitSays("log", "--format=%s", `main..${closed.ref}`)).toBe("One");
});

test("a run goes on through a rename and a transfer", async ({ world }) => {
  const { maintainer, model, github } = world;
  const renamed = model.asked(1).then(() => github.rename("gadgets"));
  model.script(until(renamed), write("a.txt", "a\n"), approve("Added a"));
  const issue = await maintainer.delegates({ title: "Add a" });
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt"] }]);

  github.transfer("globex");
  model.script(write("b.txt", "b\n"), approve("Added b"));
  await maintainer.comments(issue, "/factory steer add b too");
  await world.settle();
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a.txt", "b.txt"] }]);
  expect(github.requests.map(({ path }) => path)).toContain("/repos/globex/gadgets/check-runs");
  expect(github.problems(issue)).toEqual([]);

  github.faults.webhooks("lose");
  await world.sweep();
  // Now no comment or push is recent enough to bring a look.
  for (const id of await world.redis.hkeys("factory:swept")) {
    await world.redis.hset("factory:swept", id, Date.now() + 60_000);
  }
  github.rename("gizmos");
  await world.sweep();
  const [stream = ""] = await world.redis.keys("factory:receipts:*");
  expect(JSON.stringify(await world.redis.xrange(stream, "-", "+"))).toContain("globex/gizmos");
});

test("case 26: an empty repository gets a comment, an archived one a log line, and neither a retry", async ({
  world,
}) => {
  const { maintainer, model, github } = world;
  const empty = await github.createRepository("empty", { files: {} });
  await maintainer.in(empty.repo).delegates({ title: "Begin" });
  await world.settle();
  expect(empty.repository.issues[0].comments).toMatchObject([{ body: expect.stringContaining("repository_empty") }]);

  world.tolerate(/archived/);
  model.script(run("sleep 600"));
  const issue = await maintainer.delegates({ title: "Too late" });
  await model.asked(1);
  github.faults.webhooks("hold");
  await maintainer.comments(issue, "Archiving this.");
  github.repository.archived = true;
  await github.deliveries.release();
  await world.complained(/cannot write to an archived repository/);
  await world.settle();
  const refused = () => github.requests.filter(({ status }) => status === 403).length;
  const before = refused();
  await world.sweep();

  expect(await world.receipts(issue)).toContain("run.stopped");
  expect(refused()).toBe(before);
});
