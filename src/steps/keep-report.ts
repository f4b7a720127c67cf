import { posix } from "node:path";
import { places } from "../computers/computer.ts";
import type { Probe } from "../core/inquiry/inquiry.ts";
import type { Report } from "../core/inquiry/report.ts";
import type { Ending, Target } from "../core/state.ts";
import type { Repository } from "../git/repository.ts";
import type { Outcome } from "./keep-work.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";

const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/** Each file that a report names costs a call to git. */
const filesChecked = 250;

/** A probe leaves only its report, in which each location is one that the commit has. */
export async function keepReport(
  services: Services,
  { place, attempts }: Target,
  { attempt, probe }: { attempt: string; probe: Probe },
  ending: Ending,
): Promise<Outcome> {
  const nothing = { change: undefined, refusedHosts: [], keptUntil: undefined };
  const commit = attempts[attempt]?.base;
  if (ending.kind !== "reported" || !commit) return { ...nothing, ending };

  const { report } = ending;
  const lengths = probe.source ? await measure(repositoryOf(services, place), commit, report) : new Map();
  return { ...nothing, ending: { kind: "reported", report: within(lengths, report) } };
}

/** How many lines each file has that the report names. It reads the host's copy, which no agent can change. */
async function measure(repository: Repository, commit: string, { findings }: Report): Promise<Map<string, number>> {
  const named = new Set(findings.flatMap(({ locations = [] }) => locations.map(({ path }) => fromTop(path))));
  const files = named.size > 0 ? await repository.edits(emptyTree, commit) : [];
  const lengths = new Map<string, number>();
  for (const { path, after } of files.filter((file) => named.has(file.path)).slice(0, filesChecked)) {
    const text = after ? await repository.text(after) : "";
    lengths.set(path, text.split("\n").length - Number(text === "" || text.endsWith("\n")));
  }
  return lengths;
}

function within(lengths: Map<string, number>, report: Report): Report {
  const findings = report.findings.map(({ locations = [], ...finding }) => ({
    ...finding,
    locations: locations
      .map((location) => ({ ...location, path: fromTop(location.path) }))
      .filter(({ path, from, to }) => from >= 1 && from <= to && to <= (lengths.get(path) ?? 0)),
  }));
  return { ...report, findings };
}

/** Agents often give a path as their shell would take it. */
function fromTop(path: string): string {
  return posix.relative(places.workspace, posix.resolve(places.workspace, path));
}
