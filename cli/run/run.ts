import { type Config, webUrlOf } from "../../src/config/config.ts";
import { type Place, targetId } from "../../src/core/address.ts";
import type { Input } from "../../src/core/input.ts";
import { Fault } from "../../src/core/problem.ts";
import { type Found, findIssue, findRepository, listTargets } from "../../src/github/targets.ts";
import { type Deployment, reach } from "../deployment.ts";
import { nameOf, readName } from "../name.ts";
import { printable } from "../table.ts";
import type { Teardown } from "../teardown.ts";
import { exitCodeOf, inWords, type Outcome, onIssue, outcomeOf } from "./outcome.ts";
import { progressOf } from "./progress.ts";

/** Asks for a run of one issue, or of a repository's targets, and follows each to its rest. Gives the exit code. */
export async function run(config: Config, typed: string, teardown: Teardown): Promise<number> {
  const name = readName(typed, webUrlOf(config));
  const deployment = await reach(config, teardown);
  const found = await findRepository(deployment.github, name.repository);
  const { repository, bot } = found;
  const via = name.number ? "admin" : "batch";
  const places = await placesOf(deployment, found, name.number);
  if (places.length === 0) {
    print(`Nothing to run: ${repository.repository} has no open, labelled issue without a parent.`);
    return 0;
  }

  let following = true;
  teardown.add(() => following && console.error("No longer following. The runs go on: `/factory abort` stops one."));
  const outcomes = await Promise.all(
    places.map((place) =>
      runOne(deployment, { type: "run.request", place, bot, via }).catch((error) =>
        onIssue(place, "failed", [String(error)]),
      ),
    ),
  );
  following = false;

  print("");
  for (const { place, is, link, notes } of outcomes) {
    print(`${nameOf(place)}  ${is}  ${link}`);
    for (const note of notes) print(`  ${note}`);
  }
  return exitCodeOf(outcomes);
}

async function placesOf({ github }: Deployment, { repository, settings }: Found, number?: number): Promise<Place[]> {
  if (number) return [await findIssue(github, repository, number)];
  if ("problem" in settings) throw new Fault(settings.problem.code, settings.problem.detail);
  return listTargets(github, repository, settings.settings.labels.agent);
}

async function runOne(deployment: Deployment, request: Input<"run.request">): Promise<Outcome> {
  const { ledger } = deployment;
  const { place, via } = request;
  const id = targetId(place);
  await ledger.apply(id, request);
  if (via === "admin") return follow(deployment, place);

  // A batch takes in whatever is labelled, so one that it leaves alone is no failure.
  const target = await ledger.read(id);
  if (target?.run.status === "stopped" && !target.request)
    return onIssue(place, "skipped", [inWords(target.run.problem)]);
  const outcome = await follow(deployment, place);
  return outcome.is === "refused" ? { ...outcome, is: "skipped" } : outcome;
}

async function follow({ ledger, signals }: Deployment, place: Place): Promise<Outcome> {
  const id = targetId(place);
  let told = new Map<string, string>();
  for await (const _ of signals.changes(id)) {
    const target = await ledger.read(id);
    if (!target) break;
    if (target.request) continue;
    const progress = progressOf(target);
    for (const [subject, line] of progress) if (told.get(subject) !== line) print(`${nameOf(place)}  ${line}`);
    told = progress;
    const outcome = outcomeOf(target, Date.now());
    if (outcome) return outcome;
  }
  return onIssue(place, "failed", ["Its receipts are lost or damaged. `factory receipts verify` says which."]);
}

function print(line: string): void {
  console.log(printable(line.replaceAll(/[\n\t]+/g, " ")));
}
