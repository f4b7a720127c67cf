import { stripVTControlCharacters } from "node:util";
import { Later } from "../core/later.ts";
import { unless } from "./errors.ts";
import type { Context } from "./feedback-query.ts";
import type { Octokit } from "./probot.ts";
import { ownerAndRepo } from "./repository-name.ts";

/** In characters. Together they fit the room that the prompt has for one failure. */
const room = { heading: 1500, annotations: 2000, text: 6000 };

/** How much of a log's end is held while it streams by. The steps that clean up come after the failure. */
const logWindow = 500_000;

/** What a failed check run or status says. It is never empty. */
export async function readOutput(octokit: Octokit, repository: string, failure: Context): Promise<string> {
  if (failure.__typename === "StatusContext") {
    return joined([failure.description || failure.state.toLowerCase(), failure.targetUrl?.slice(0, room.heading)]);
  }
  const run = { ...ownerAndRepo(repository), check_run_id: failure.databaseId };
  const output = (await unless([404], octokit.rest.checks.get(run)))?.data.output;
  const [annotations, log] = await Promise.all([
    output?.annotations_count ? octokit.rest.checks.listAnnotations({ ...run, per_page: 100 }) : undefined,
    failure.checkSuite.app?.slug === "github-actions" ? readLog(octokit, repository, failure.databaseId) : "",
  ]);
  const notes = (annotations?.data ?? [])
    .toSorted((one, other) => Number(other.annotation_level === "failure") - Number(one.annotation_level === "failure"))
    .map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`);
  return joined([
    joined([output?.title || failure.conclusion?.toLowerCase(), output?.summary]).slice(0, room.heading),
    notes.join("\n").slice(0, room.annotations),
    joined([output?.text, log]).slice(-room.text),
  ]);
}

/** An Actions job has its check run's id. Its log is on another host, and a snapshot must not fail for want of it. */
async function readLog(octokit: Octokit, repository: string, job: number): Promise<string> {
  try {
    const { data } = await octokit.rest.actions.downloadJobLogsForWorkflowRun({
      ...ownerAndRepo(repository),
      job_id: job,
      request: { parseSuccessResponseBody: false },
    });
    let end = "";
    for await (const text of (data as ReadableStream).pipeThrough(new TextDecoderStream())) {
      end = (end + text).slice(-logWindow);
    }
    return upToFailure(end);
  } catch (error) {
    if (error instanceof Later) throw error;
    return "";
  }
}

function upToFailure(log: string): string {
  const lines = stripVTControlCharacters(log)
    .split(/\r?\n/)
    .map((line) => line.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /, ""));
  const last = lines.findLastIndex((line) => line.startsWith("##[error]"));
  return lines.slice(0, last < 0 ? undefined : last + 1).join("\n");
}

function joined(parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
