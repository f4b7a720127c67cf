import { expect } from "vitest";
import { approve, run, until, write } from "../../playground/model/steps.ts";
import type { Draft } from "../../playground/person.ts";
import { test, type World } from "../support/world.ts";

const branch = "factory/issue-1";

/** Opens issue 1 with these sub-issues, numbered from 2, and hands it over. */
async function delegatesParent({ maintainer }: World, ...drafts: Draft[]) {
  const parent = await maintainer.opens({ title: "Build a shop", body: "It sells tea." });
  const children = [];
  for (const draft of drafts) children.push(await maintainer.opensUnder(parent, draft));
  await maintainer.labels(parent);
  await maintainer.assigns(parent);
  return { parent, children };
}

function task(issue: number) {
  return `# The task: issue #${issue},`;
}

function footers({ github }: World) {
  return github.gitSays("log", "--reverse", "--format=%B", `main..${branch}`).match(/(?<=^Refs )#\d+/gm);
}

test("a diamond, a person's task and a hand-off end as one ready pull request", async ({ world }) => {
  const { maintainer, teammate, model, github } = world;
  await github.commit({ ".github/factory.yml": "checks: [test -f README.md]\n" });
  model.scriptFor(task(2), write("db.txt", "db\n"), approve("Added the database", { handoff: "It is in db.txt" }));
  // Neither middle task gets its first answer until both have asked, so they cannot pass one after the other.
  const bothAsked = model.asked(4);
  model.scriptFor(task(3), until(bothAsked), run("cp db.txt api.txt"), approve("Added the API"));
  model.scriptFor(task(4), until(bothAsked), run("cp db.txt pages.txt"), approve("Added the pages"));
  model.scriptFor(task(5), run("cat api.txt pages.txt > shop.txt"), approve("Joined them"));
  model.scriptFor(task(7), run("cp key.txt launch.txt"), approve("Launched it"));
  const { parent, children } = await delegatesParent(
    world,
    { title: "Database" },
    { title: "API", body: "## Blocked by\r\n\r\n- #2" },
    { title: "Pages", body: "**Depends on:** #2" },
    { title: "Checkout", body: "Blocked by #3 and #4" },
    { title: "Get a key", labels: ["ready-for-human"] },
    { title: "Launch", assignees: ["teammate"] },
  );
  const [byHand, handedOff] = children.slice(-2);
  await world.settle();

  expect(model.request(3).text).toMatch(/It sells tea\..*It is in db\.txt/s);
  expect(github.comments(byHand)).toEqual([expect.stringMatching(/@maintainer.*factory\/issue-1.*Refs #6/s)]);
  expect(github.comments(handedOff)).toEqual([]);
  const [draft] = github.pullRequests();
  expect(draft).toMatchObject({ draft: true, files: ["api.txt", "db.txt", "pages.txt", "shop.txt"] });
  await maintainer.edits(draft, { body: `My notes.\n\n${draft.body}\n\nMore of mine.` });
  await maintainer.labels(draft, "ready-for-human");

  await maintainer.pushes(branch, "Get a key\n\nRefs #6", "key.txt", "key\n");
  await world.settle();
  expect(github.comments(byHand)).toEqual([expect.stringContaining("This task is done")]);
  expect(github.comments(handedOff)).toEqual([expect.stringMatching(/@teammate.*\/factory run/s)]);
  expect(model.requests).toHaveLength(8);

  await teammate.comments(handedOff, "/factory run");
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, labels: ["factory", "ready-for-human"] }]);
  expect(github.gitSays("rev-list", "--count", `main..${branch}`)).toBe("6");
  expect(footers(world)?.join(" ")).toMatch(/^#2 (#3 #4|#4 #3) #5 #6 #7$/);
  const [{ body, head }] = github.pullRequests();
  expect(body).toMatch(/^My notes\..*More of mine\.$/s);
  expect(body?.match(/(?<=^Closes #)\d+/gm)).toEqual(["1", "2", "3", "4", "5", "6", "7"]);
  expect(body?.match(/^- \[x\]/gm)).toHaveLength(6);
  expect(github.repository.checkRuns.at(-1)).toMatchObject({ sha: head.sha, conclusion: "success" });
  expect(github.comments(parent)).toEqual([expect.stringMatching(/ready for review.*they passed/s)]);
}, 120_000);

test("promises 5 and 9: an agent that claims success while the tests fail stops at the cap", async ({ world }) => {
  const { maintainer, model, github } = world;
  await github.commit({ ".github/factory.yml": "checks: [sh test.sh]\n", "test.sh": "echo fine\n" });
  model.otherwise(() => [write("test.sh", "echo expected 1 to be 2; exit 1\n"), approve("All tests pass")]);
  const issue = await maintainer.delegates({ title: "Break it" });
  await world.settle();
  await world.sweep();

  expect(model.requests).toHaveLength(2 * 4);
  expect(model.request(3).text).toContain("expected 1 to be 2");
  expect(github.pullRequests()).toEqual([]);
  expect(github.branches()).toEqual(["main"]);
  expect(github.problems(issue)).toEqual([expect.stringMatching(/checks fail.*expected 1 to be 2.*passes_spent/s)]);
}, 120_000);

test("case 24: a footer on the base, or in the agent's own commit, marks nothing done", async ({ world }) => {
  const { model, github } = world;
  await github.inClone("git commit -q --allow-empty -m Earlier -m 'Refs #3'; git push -q");
  model.scriptFor(task(2), run("touch a; git add a; git commit -qm A -m 'Refs #4'"), approve("Added a.\n\nRefs #4"));
  model.scriptFor(task(3), write("b", "b\n"), approve("Added b"));
  model.scriptFor(task(4), approve("There was nothing to change"));
  await delegatesParent(world, { title: "A" }, { title: "B" }, { title: "C" });
  await world.settle();

  expect(model.requests).toHaveLength(5);
  expect(footers(world)).toEqual(["#2", "#3", "#4"]);
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["a", "b"] }]);
});

test("case 21: a branch that holds every footer gets its pull request, and no agent runs", async ({ world }) => {
  const { model, github } = world;
  await github.inClone(`for n in 2 3; do touch $n; git add .; git commit -qm Work -m "Refs #$n"; done
    git push -q origin HEAD:${branch}`);
  await delegatesParent(world, { title: "A" }, { title: "B" });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["2", "3"] }]);
  expect(model.requests).toEqual([]);
});

test("promise 3: case 32: a commit that a person removes while a task runs does not come back", async ({ world }) => {
  const { model, github } = world;
  await github.inClone(`touch kept; git add .; git commit -qm Kept -m 'Refs #2'
    touch removed; git add .; git commit -qm Removed -m 'Refs #3'; git push -q origin HEAD:${branch}`);
  const forced = model.asked(1).then(() => github.inClone(`git push -qf origin origin/${branch}~1:${branch}`));
  model.script(until(forced), run("test -f removed && touch new"), approve("Added new"));
  const { children } = await delegatesParent(
    world,
    { title: "A" },
    { title: "B" },
    { title: "C", body: "Blocked by #2" },
  );
  await forced;
  await world.settle();

  expect(footers(world)).toEqual(["#2", "#4"]);
  expect(github.pullRequests()).toMatchObject([{ draft: true, files: ["kept", "new"] }]);
  expect(github.problems(children[1])).toEqual([expect.stringContaining("commit_removed")]);
});
