import { expect } from "vitest";
import { approve, run, until } from "../../playground/model/steps.ts";
import { type Numbered, Person } from "../../playground/person.ts";
import { readLimits } from "../../src/github/reads/allowance.ts";
import { test, type World } from "../support/world.ts";

const repo = "repos/{owner}/{repo}";
const asDiff = "-H 'Accept: application/vnd.github.diff'";

/** What the model is shown of each command, when an agent runs them in its computer. */
async function agentRuns(world: World, commands: string[]): Promise<string[]> {
  world.model.script(...commands.map((command) => run(`${command} 2>&1`)), approve("Read"));
  await world.maintainer.delegates({ title: "Look around" });
  await world.settle();
  return outputs(world);
}

function outputs({ model }: World): string[] {
  const items = model.request(model.requests.length).body.input;
  return items.flatMap(({ output }) => (Array.isArray(output) ? [output.map(({ text }) => text).join("")] : []));
}

/** A pull request with a review and a failed check, in which every text has the word. */
async function proposal({ github, maintainer }: World, author: World["maintainer"], word: string) {
  await github.inClone(`git switch -qc ${word}-branch; echo ${word}-code > ${word}.txt; git add .
    git commit -qm ${word}-message; git push -q origin HEAD`);
  const fields = { title: `${word}-title`, body: `${word}-body`, head: `${word}-branch`, base: "main" };
  const { number, head } = await author.calls<Numbered & { head: { sha: string } }>("POST", "/pulls", fields);
  const comments = [{ path: `${word}.txt`, line: 1, body: `${word}-remark` }];
  await author.calls("POST", `/pulls/${number}/reviews`, { event: "COMMENT", body: `${word}-review`, comments });

  const place = { path: `${word}.txt`, start_line: 1, end_line: 1, annotation_level: "failure" };
  const output = { title: word, summary: `${word}-output`, annotations: [{ ...place, message: `${word}-annotation` }] };
  const check = { name: `${word}-check`, head_sha: head.sha, conclusion: "failure", output };
  const { id } = await maintainer.calls<Numbered>("POST", "/check-runs", check);
  const reads = [
    "pulls",
    ...["", ` ${asDiff}`, "/files", "/commits", "/reviews", "/comments"].map((rest) => `pulls/${number}${rest}`),
    `commits/${head.sha}/check-runs`,
    `check-runs/${id}`,
    `check-runs/${id}/annotations`,
  ];
  return { number, commands: reads.map((read) => `gh api ${repo}/${read}`) };
}

test("gh api reads issues, with every page of their comments", async ({ world }) => {
  const issue = await world.teammate.opens({ title: "Earlier", body: "Use tabs.", labels: ["style"] });
  for (const word of ["one", "two", "three"]) await world.maintainer.comments(issue, word);

  const [one, list, pages, home] = await agentRuns(world, [
    `gh api ${repo}/issues/1 --jq '[.title, .body, .user.login, .labels[0].name] | join("|")'`,
    `gh api -X GET ${repo}/issues -f labels=style --jq 'map(.number)'`,
    `gh api --paginate '${repo}/issues/1/comments?per_page=2' --jq '.[].body'`,
    `timeout 20 gh api ${repo} --jq .full_name`,
  ]);

  expect(one).toContain("Earlier|Use tabs.|teammate|style");
  expect(list).toContain("[1]");
  expect(pages).toContain("one\ntwo\nthree\n");
  expect(home).toContain(world.github.repo);
});

test("gh api reads a pull request's text, diff, reviews and checks", async ({ world }) => {
  const { commands } = await proposal(world, world.teammate, "good");

  const shown = await agentRuns(world, [...commands, `gh api ${repo}/commits/good-branch/check-runs`]);

  const words = "branch body code code message review remark check output annotation check".split(" ");
  expect(shown).toEqual(words.map((word) => expect.stringContaining(`good-${word}`)));
});

test("promise 1: nothing of an outsider's fork is shown, not even through a writer's review", async ({ world }) => {
  const { github, maintainer, model } = world;
  const { number, commands } = await proposal(world, world.outsider, "EVIL");
  await maintainer.calls("POST", `/pulls/${number}/comments`, { path: "EVIL.txt", line: 1, body: "Why this?" });
  Object.assign(github.repository.issues[number - 1]?.pull?.head ?? {}, { ref: "outsider:EVIL-branch" });
  await github.inClone("git push -q origin :EVIL-branch");

  const shown = await agentRuns(world, commands);

  expect(shown).toEqual(commands.map(() => expect.stringMatching(/withheld by Factory/i)));
  expect(shown.join()).toMatch(/Why this\?.*"conclusion":"failure"/s);
  expect(JSON.stringify(model.requests)).not.toMatch(/EVIL|"login\\":\\"outsider/);
});

test("promise 1: an outsider's issue and comments are withheld, but for the text that was approved", async ({
  world,
}) => {
  const { maintainer, outsider, model } = world;
  await outsider.opens({ title: "EVIL title", body: "EVIL body" });
  const issue = await outsider.opens({ title: "Approved title", body: "Approved body" });
  const { id } = await outsider.comments(issue, "EVIL comment");
  await maintainer.comments(issue, "A writer's comment");
  const edited = model.asked(1).then(() => outsider.edits(issue, { title: "EVIL rename", body: "EVIL edit" }));
  const reads = ["issues", "issues/1", "issues/2", "issues/2/comments", `issues/comments/${id}`];
  model.script(until(edited), run(reads.map((read) => `gh api ${repo}/${read}; echo`).join("\n")), approve("Read"));
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await world.settle();

  const [list, other, own, comments, comment] =
    outputs(world)
      .join()
      .match(/[[{].*/g) ?? [];
  expect(list).toMatch(/Approved title.*withheld|withheld.*Approved title/);
  expect(JSON.parse(other ?? "")).toMatchObject({ number: 1, user: null, title: expect.stringContaining("withheld") });
  expect(JSON.parse(own ?? "")).toMatchObject({ title: "Approved title", body: "Approved body" });
  expect(comments).toMatch(/withheld.*A writer's comment/);
  expect(comment).toContain("withheld");
  expect(JSON.stringify(model.requests)).not.toContain("EVIL");
});

test("promise 3: writes, GraphQL, other routes and other repositories are refused with advice", async ({ world }) => {
  const { github, maintainer } = world;
  const issue = await maintainer.opens({ title: "Earlier" });
  const { repo: other } = await github.createRepository("secrets");
  const elsewhere = new Person("maintainer", github.tokens.maintainer, `${github.api}/repos/${other}`);
  const child = await elsewhere.opens({ title: "A secret plan" });
  await maintainer.calls("POST", "/issues/1/sub_issues", { sub_issue_id: child.id });
  // What GitHub answers for an issue that was transferred.
  const location = `${github.api}/repos/${other}/issues/1/comments`;
  github.faults.fail({ path: /issues\/98\/comments$/, status: 301, headers: { location } });

  const shown = await agentRuns(world, [
    `gh api ${repo}/issues/1/comments -f body=Hello`,
    "gh issue view 1",
    `gh api ${repo}/contents/README.md`,
    `gh api repos/${other}/issues/1`,
    `gh api ${repo}/issues/1/sub_issues`,
    `gh api '${repo}/issues?colour=red'`,
    `gh api ${repo}/issues/99`,
    `gh api ${repo}/issues/98/comments`,
  ]);

  expect(shown).toEqual([
    expect.stringMatching(/gh: GitHub is read-only here.*HTTP 403/),
    expect.stringMatching(/no GraphQL.*gh api repos/),
    expect.stringMatching(/does not serve that path.*use git/),
    expect.stringContaining(`Only ${github.repo} can be read`),
    expect.stringContaining("[]"),
    expect.stringContaining("only these parameters"),
    expect.stringMatching(/Not found.*HTTP 404/),
    expect.stringMatching(/Not found.*HTTP 404/),
  ]);
  expect(github.comments(issue)).toEqual([]);
  expect(github.requests.filter(({ path }) => path.startsWith(`/repos/${other}/issues/1`))).toEqual([]);
});

test("promise 9: an answer's size and an attempt's requests are capped", async ({ world }) => {
  const { github, maintainer, model, redis } = world;
  const issue = await maintainer.opens({ title: "Long" });
  for (let count = 0; count < 5; count++) await maintainer.comments(issue, "x".repeat(250_000));
  const nearlySpent = model.asked(2).then(async () => {
    const [key = ""] = await redis.keys("factory:reads:attempt:*");
    await redis.set(key, readLimits.perAttempt - 2, "KEEPTTL");
  });
  const reads = run(`for try in 1 2 3; do gh api ${repo}/issues/1 --jq .title 2>&1; done`);
  model.script(run(`gh api ${repo}/issues/1/comments 2>&1`), until(nearlySpent), reads, approve("Read"));
  await maintainer.delegates({ title: "Look around" });
  await world.settle();

  const [large, many] = outputs(world);
  expect(large).toContain("smaller per_page");
  expect(many).toMatch(/Long\n.*has used its 500 requests/s);
  expect(github.requests.filter(({ path }) => path.endsWith("/issues/1"))).toHaveLength(1);
});
