import { isApproved } from "../core/approval.ts";
import { mostFileMb } from "../core/guard-settings.ts";
import { taskOf } from "../core/lookup.ts";
import type { Problem } from "../core/problem.ts";
import type { Attempt, Target } from "../core/state.ts";
import { lineageOf } from "../core/tree.ts";
import { CommitReader, type Touched } from "../git/commit-reader.ts";
import { mebibyte } from "../git/limits.ts";
import { protectedAmong, workflowsFolder } from "../git/protected-paths.ts";
import { cut } from "../text/quote.ts";
import { render } from "../text/render.ts";
import type { Secrets } from "../text/secrets.ts";
import { conflictedAmong, leaksIn } from "./scan-change.ts";
import type { Services } from "./services.ts";
import { showChange, visible } from "./show-change.ts";
import type { Layer } from "./stack.ts";

/** What the guards need of the services. */
type Guards = Pick<Services, "cache" | "secrets"> & { github: Pick<Services["github"], "mayPushWorkflows"> };

interface Inspection {
  target: Target;
  attempt: Attempt;
  reader: CommitReader;
  files: Touched[];
}

/** A comment shows 18,000 characters of a problem. The rest is for the reasons. */
const diffRoom = 13_000;
const pathsNamed = 8;

/** Why this commit may not be pushed yet, if it may not. */
export async function guard(guards: Guards, target: Target, layer: Layer): Promise<Problem | undefined> {
  const { attempt, commit, onto } = layer;
  const git = await guards.cache.git(target.place.repositoryId);
  const reader = new CommitReader(git, commit, onto, taskOf(target, attempt.task).followUp?.merges);
  const inspection = { target, attempt, reader, files: await reader.touched() };
  if (inspection.files.length === 0) return undefined;

  const refusal = await refuse(guards, inspection);
  return refusal ?? (isApproved(target, attempt) ? undefined : hold(guards.secrets, inspection));
}

/** What no approval can mend, so that nobody is asked for one in vain. */
async function refuse({ github, secrets }: Guards, inspection: Inspection): Promise<Problem | undefined> {
  const { target, attempt, reader, files } = inspection;
  // Any other change may well be about markers, as a test of a merge tool is.
  const merges = taskOf(target, attempt.task).followUp?.merges;
  const conflicted = merges ? await conflictedAmong(reader, files) : [];
  if (conflicted.length > 0) return { code: "conflict_markers_left", detail: name(secrets, conflicted) };

  const huge = over(mostFileMb, files);
  if (huge.length > 0) return { code: "file_too_large", detail: name(secrets, huge) };

  const workflows = files.filter(({ path }) => path.startsWith(`${workflowsFolder}/`));
  if (workflows.length === 0 || (await github.mayPushWorkflows(target.place))) return undefined;
  return { code: "push_needs_workflows_permission", detail: name(secrets, workflows) };
}

async function hold(secrets: Secrets, inspection: Inspection): Promise<Problem | undefined> {
  const { target, reader, files } = inspection;
  const { paths, fileMb } = target.settings.approval;
  const [leaks, outsider] = await Promise.all([leaksIn(reader, secrets, files), outsidersIssue(inspection)]);
  const leaking = leaks.map(({ file }) => file);
  const guarded = new Set(protectedAmong(files, paths));
  const protectedFiles = files.filter((file) => guarded.has(file));
  const large = over(fileMb, files);
  if (!outsider && leaks.length + guarded.size + large.length === 0) return undefined;

  const ordered = [...new Set([...protectedFiles, ...leaking, ...files])];
  const values = {
    protectedPaths: name(secrets, protectedFiles),
    leaking: name(secrets, leaking),
    kinds: [...new Set(leaks.flatMap(({ kinds }) => kinds))].slice(0, pathsNamed),
    large: name(secrets, large),
    fileMb,
    outsider: outsider ?? null,
    files: files.length,
    ...(await showChange(reader, secrets, ordered, diffRoom)),
  };
  const detail = render({ template: "held-change", values });
  return { code: leaks.length > 0 ? "secret_found" : "needs_approval", detail };
}

/** The issue whose author may have steered this change into workflows that hold the repository's secrets. */
async function outsidersIssue({ target, attempt, reader }: Inspection): Promise<number | undefined> {
  const { issue, followUp } = taskOf(target, attempt.task);
  const byGitAlone = followUp?.merges && !attempt.after;
  if (!target.settings.approval.outsiders || !target.base || byGitAlone) return undefined;
  const written = lineageOf(target, issue).find((number) => !target.issues[number]?.outline?.byWriter);
  return written && (await reader.hasWorkflows(target.base.head)) ? written : undefined;
}

function over(megabytes: number, files: readonly Touched[]): Touched[] {
  return files.filter(({ content }) => content && content.length > megabytes * mebibyte);
}

function name(secrets: Secrets, files: readonly Touched[]): string {
  const paths = files.slice(0, pathsNamed).map(({ path }) => cut(visible(JSON.stringify(secrets.redact(path))), 150));
  const rest = files.length - paths.length;
  return paths.join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
