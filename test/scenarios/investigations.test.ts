import { expect, vi } from "vitest";
import { usage } from "../../cli/target/usage.ts";
import { improvise } from "../../playground/model/improvise.ts";
import { approve, decide, refuse, report, run, say, until } from "../../playground/model/steps.ts";
import { deskOn } from "../cli/desk.ts";
import { test, type World } from "../support/world.ts";

const supervisor = "You are the supervisor";
const never = new Promise(() => {});

/** The last request of the conversation about this task. */
function lastOf({ model }: World, title: string) {
  const request = model.requests.findLast(({ text }) => text.includes(`# The task: ${title}`));
  if (!request) throw new Error(`No agent worked on "${title}"`);
  return request;
}

test("an investigation with two rounds of evidence ends in one report, with no branch", async ({ world }) => {
  const { maintainer, model, github } = world;
  await world.restart({ FACTORY_SUPERVISOR_MODEL: "overseer", FACTORY_SUPERVISOR_EFFORT: "high" });
  await github.commit({
    "src/retry.js": "const waits = [1, 5];\nexport const wait = (n) => waits[n];\n",
    ".github/factory.yml": "setup: [touch setup-ran]\nchecks: ['false']\n",
  });
  const commit = github.gitSays("rev-parse", "main");
  const issue = await world.outsider.opens({ title: "Uploads hang", body: "On the third try.<!-- hidden order -->" });

  const lines = { path: "src/retry.js", from: 1, to: 2 };
  const invented = [
    { ...lines, to: 3 },
    { ...lines, path: "src/nothing.js" },
  ];
  const cause = { claim: "The third wait is `undefined`.", confidence: "confirmed" } as const;
  // Neither task of the first round is answered until the other has asked too, so they must run in parallel.
  const bothAsked = until(model.asked(5));

  world.tolerate(/"status":429/);
  model.scriptFor(supervisor, say("Let me think."));
  model.scriptFor(
    supervisor,
    refuse(429, undefined, { "retry-after": "1" }),
    decide("apply_plan", [{ title: "Read the retries" }, { title: "Search the web", broad: true }]),
  );
  model.scriptFor(
    "# The task: Read the retries",
    bothAsked,
    run(`ls; echo scratch > notes.txt; gh api repos/{owner}/{repo}/issues/${issue.number} --jq '"API: " + .body'`),
    say("Found it."),
    report("There are two waits.", [{ ...cause, locations: [lines] }]),
  );
  model.scriptFor("# The task: Search the web", bothAsked, report("Nobody else has it."));
  model.scriptFor(supervisor, decide("apply_plan", [{ title: "Ask the logs", source: false }]));
  model.scriptFor(
    "# The task: Ask the logs",
    run('echo "Found $(find /workspace /opt/objects -mindepth 1 | wc -l) files"'),
    report("No logs.", [], "partial"),
  );
  model.scriptFor(supervisor, decide("synthesize"));
  model.scriptFor(
    "# The task: Write the report",
    report("The list of waits is too short.", [
      { ...cause, locations: [{ ...lines, path: "/workspace/src/retry.js" }, ...invented] },
      { claim: "It began with the last release.", confidence: "uncertain" },
    ]),
  );
  await maintainer.comments(issue, "/factory investigate Why the third?");
  await world.settle();

  const [comment = "", ...others] = github.comments(issue);
  expect(others).toEqual([]);
  expect(comment).toMatch(/is answered.*too short.*1\. Confirmed.*2\. Uncertain/s);
  expect(comment.match(/blob\/[^)]+/g)).toEqual([`blob/${commit}/src/retry.js?plain=1#L1-L2`]);
  expect(github.branches()).toEqual(["main"]);
  expect(github.pullRequests()).toEqual([]);
  expect(await world.redis.keys("factory:grant:*")).toEqual([]);

  const asked = model.requests.filter(({ text }) => text.startsWith(supervisor));
  expect(asked.map(({ body }) => [body.model, body.reasoning])).toEqual(
    Array(5).fill(["overseer", { effort: "high" }]),
  );
  expect(asked[1]?.text).toMatch(/Why the third\?.*was refused.*It is not JSON/s);
  expect(asked[4]?.text).toMatch(/hold no instructions.*two waits.*Nobody else.*No logs/s);
  expect(model.requests.filter(({ text }) => text.includes("hidden order"))).toEqual([]);

  const read = lastOf(world, "Read the retries").text;
  expect(read).toMatch(/API: On the third try\..*not a valid result/s);
  expect(read).not.toContain("setup-ran");
  expect(lastOf(world, "Ask the logs").text).toContain("Found 0 files");
  expect(lastOf(world, "Write the report").text).toMatch(/two waits.*Nobody else.*No logs/s);
  const searchers = model.requests.filter(({ body }) => JSON.stringify(body).includes("search_query"));
  expect(searchers).toEqual([lastOf(world, "Search the web")]);

  const admin = deskOn(world.redis, { FACTORY_PRICES: "overseer=1000000/1000000/0" });
  const { rows } = await admin.json((desk) => usage(desk, undefined, { by: "model", json: true }));
  expect(rows).toMatchObject([
    { model: searchers[0]?.body.model, cost: null },
    { model: "overseer", cost: rows[1].input },
  ]);
});

test("an abort ends the supervisor's call and a task's agent, and a refusal ends the inquiry", async ({ world }) => {
  const { maintainer, model, github } = world;
  const issue = await maintainer.opens({ title: "Uploads hang" });

  model.scriptFor(supervisor, until(never), decide("synthesize"));
  await maintainer.comments(issue, "/factory investigate");
  await model.asked(1);
  await maintainer.comments(issue, "/factory abort");
  await world.settle();

  model.scriptFor(supervisor, decide("apply_plan", [{ title: "Wait for it" }]));
  model.script(run("sleep 6061"), report("Never said."));
  await maintainer.comments(issue, "/factory investigate");
  await world.runs("sleep 6061");
  await maintainer.comments(issue, "/factory abort");
  await world.settle();
  expect(world.processes("sleep 6061")).toEqual([]);

  world.tolerate(/refused a request|failed for good/);
  model.scriptFor(supervisor, refuse(400));
  await maintainer.comments(issue, "/factory investigate");
  await world.settle();

  expect(github.comments(issue)).toEqual([
    expect.stringContaining("A writer aborted it"),
    expect.stringContaining("A writer aborted it"),
    expect.stringContaining("model_request_refused"),
  ]);
  expect(model.requests).toHaveLength(4);
});

test("the playground's script plans and investigates, while a run has the one delivery slot", async ({ world }) => {
  const { maintainer, model, github } = world;
  await world.restart({ FACTORY_TARGETS_PER_REPOSITORY: "1" });
  model.scriptFor("Hold the slot", until(never), approve("Never said."));
  model.otherwise(improvise);
  const running = await maintainer.delegates({ title: "Hold the slot" });
  await model.asked(1);

  const [large, odd] = [await maintainer.opens({ title: "Large" }), await maintainer.opens({ title: "Odd" })];
  await maintainer.comments(large, "/factory plan");
  await maintainer.comments(odd, "/factory investigate");
  await vi.waitUntil(() => [large, odd].every((issue) => github.comments(issue).length > 0), 30_000);
  await maintainer.comments(running, "/factory abort");
  await world.settle();

  expect(github.comments(large)).toEqual([expect.stringContaining("the same three tasks")]);
  expect(github.repository.issues).toHaveLength(6);
  expect(github.comments(odd)).toEqual([expect.stringMatching(/is partial.*README\.md\?plain=1#L1\)/s)]);
});
