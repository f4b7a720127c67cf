// Records histories through a whole Factory: npx vitest run --config test/stored/vitest.config.ts
// Once a format has been released, its folder must never be recorded again.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { exportAll } from "../../cli/target/move.ts";
import { status } from "../../cli/target/status.ts";
import { approve, decide, report, run, until, write } from "../../playground/model/steps.ts";
import { openArtifacts } from "../../src/artifacts/artifacts.ts";
import { format } from "../../src/ledger/chain.ts";
import { Finished } from "../../src/ledger/finished.ts";
import { deskOn } from "../cli/desk.ts";
import { test, type World } from "../support/world.ts";

const settings = `
checks: ["! grep -rs broken --include=*.txt ."]
hooks:
  task:landed:
    - comment: Landed {{ task.title }}
`;

const untilAborted = [until(new Promise(() => {})), approve("Never said")];

async function reviewedAndMerged({ maintainer, teammate, model, github, settle }: World) {
  const learn = run("bash /home/agent/packet/memory learn repository 'Greetings are in lower case'");
  model.script(learn, write("greeting.txt", "helo\n"), approve("Greeted"));
  await maintainer.delegates({ title: "Greet" });
  await settle();
  const pull = () => github.pullRequests()[0];
  model.script(write("greeting.txt", "hello\n"), approve("Mended the spelling"));
  await teammate.reportsCheck(pull().head.sha, "spell", "failure", { output: { title: "Typo", summary: "helo" } });
  await settle();
  await teammate.reportsCheck(pull().head.sha, "spell", "success");
  model.script(write("greeting.txt", "hello world\n"), approve("Named the world"));
  await teammate.requestsChanges(pull(), "Name the world");
  await settle();
  await teammate.approves(pull());
  await maintainer.merges(pull());
  await settle();
}

async function graphWithRework({ maintainer, model, settle }: World) {
  const issue = await maintainer.opens({ title: "Build a cart" });
  for (const title of ["Add wheels", "Add a basket"]) await maintainer.opensUnder(issue, { title });
  model.script(write("wheels.txt", "broken\n"), approve("Added wheels"));
  model.script(write("wheels.txt", "four\n"), approve("Mended the wheels"));
  model.script(write("basket.txt", "one\n"), approve("Added a basket"));
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  await settle();
}

async function steeredAbortedAndRestarted({ maintainer, model, settle, runs }: World) {
  model.script(write("count.txt", "1\n"), run("sleep 8101"), run("sleep 8102"), ...untilAborted);
  const issue = await maintainer.delegates({ title: "Count" });
  await runs("sleep 8101");
  await maintainer.comments(issue, "/factory steer Count to two");
  await runs("sleep 8102");
  await maintainer.comments(issue, "/factory abort");
  await settle();
  model.script(write("count.txt", "1\n2\n"), approve("Counted"));
  await maintainer.comments(issue, "/factory run");
  await settle();
}

async function aborted({ maintainer, model, settle, runs }: World) {
  model.script(write("door.txt", "red\n"), run("sleep 8103"), ...untilAborted);
  const issue = await maintainer.delegates({ title: "Paint the door" });
  await runs("sleep 8103");
  await maintainer.comments(issue, "/factory abort");
  await settle();
}

async function planned({ maintainer, model, settle }: World) {
  model.script(report("There is no shop yet."));
  model.script(decide("apply_plan", [{ title: "Lay bricks" }, { title: "Add a roof", dependsOn: ["Lay bricks"] }]));
  await maintainer.comments(await maintainer.opens({ title: "Build a shop" }), "/factory plan");
  await settle();
}

async function investigated({ maintainer, model, settle }: World) {
  model.script(decide("apply_plan", [{ title: "Read the greeting" }, { title: "Ask the logs", source: false }]));
  model.scriptFor("# The task: Read the greeting", report("It names the world."));
  model.scriptFor("# The task: Ask the logs", report("No logs.", [], "partial"));
  model.script(decide("synthesize"));
  model.scriptFor("# The task: Write the report", report("The world is greeted."));
  await maintainer.comments(await maintainer.opens({ title: "Who is greeted?" }), "/factory investigate");
  await settle();
}

/** The artifacts that Factory itself reads again, one on each line. */
async function artifactsIn(folder: string) {
  const paths = await readdir(folder, { recursive: true });
  const wanted = paths.filter((path) => /^receipts\/.*\.json$|\/outcome\.json$/.test(path)).sort();
  return Promise.all(wanted.map(async (path) => ({ path, text: await readFile(join(folder, path), "utf8") })));
}

function lines(values: object[]) {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}

test(`record format ${format}`, async ({ world }) => {
  await world.github.commit({ ".github/factory.yml": settings });
  for (const play of [reviewedAndMerged, graphWithRework, steeredAbortedAndRestarted, aborted, planned, investigated]) {
    await play(world);
    const unscripted = world.model.unscripted.map(({ text }) => text.slice(-1500));
    expect(unscripted, play.name).toEqual([]);
  }
  await world.stop();

  const admin = deskOn(world.redis, { FACTORY_DATA: world.data });
  const rows = await admin.json((desk) => status(desk, undefined, { json: true }));
  const exported = await admin.run(exportAll);
  const store = join(world.data, "artifacts");
  const merged = rows.find(({ stage }) => stage === "merged");
  expect(await new Finished(world.redis, openArtifacts(store)).archive(merged.id, Date.now())).toBe(true);

  const files = {
    "export.jsonl": exported.out,
    "artifacts.jsonl": lines(await artifactsIn(store)),
    "usage.jsonl": lines(rows.map(({ title, usage }) => ({ title, usage }))),
  };
  const { OPENAI_API_KEY, WEBHOOK_SECRET } = world.env;
  const unfit = [OPENAI_API_KEY, WEBHOOK_SECRET, "PRIVATE KEY", "ghs_", `${tmpdir()}/`, `${homedir()}/`, process.cwd()];
  expect(unfit.filter((text) => Object.values(files).join().includes(text))).toEqual([]);
  expect(exported.code).toBe(0);
  await world.audit();

  const folder = join(import.meta.dirname, `format-${format}`);
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
});
