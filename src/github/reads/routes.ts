import { z } from "zod";
import { readAnnotations, readCheckRun, readCheckRuns } from "./checks.ts";
import { readReviewComments, requireTrustedCode, vetPulls } from "./pulls.ts";
import type { Reader } from "./reader.ts";
import { ReadRefusal } from "./refusal.ts";
import { ChangedFile, Comment, Commit, Issue, Pull, Repository, Review } from "./shapes.ts";
import { vetIssues, vetWritings } from "./text.ts";

interface Read {
  /** Under the repository's own path, with the query. */
  path: string;
  /** The number or id that the path names first. */
  id: string;
  wantsDiff: boolean;
}

/** JSON, or the text of a diff. */
export type Answer = object | string;

type Route = (reader: Reader, read: Read) => Promise<Answer>;

/** All that an agent may read, by the path under `repos/{owner}/{repo}`. */
export const routes: Readonly<Record<string, Route>> = {
  "": (reader) => reader.get(Repository, ""),
  "/issues": issues,
  "/issues/{n}": issue,
  "/issues/{n}/comments": comments,
  "/issues/{n}/parent": issue,
  "/issues/{n}/sub_issues": issues,
  "/issues/{n}/dependencies/blocked_by": issues,
  "/issues/{n}/dependencies/blocking": issues,
  "/issues/comments/{n}": comment,
  "/pulls": async (reader, { path }) => vetPulls(reader, await reader.get(z.array(Pull), path)),
  "/pulls/{n}": pull,
  "/pulls/{n}/files": code(ChangedFile),
  "/pulls/{n}/commits": code(Commit),
  "/pulls/{n}/reviews": async (reader, { path }) => vetWritings(reader, await reader.get(z.array(Review), path)),
  "/pulls/{n}/comments": (reader, { id, path }) => readReviewComments(reader, id, path),
  "/commits/{ref}/check-runs": (reader, { path }) => readCheckRuns(reader, path),
  "/check-runs/{n}": (reader, { id }) => readCheckRun(reader, id),
  "/check-runs/{n}/annotations": (reader, { id, path }) => readAnnotations(reader, id, path),
};

async function issues(reader: Reader, { path }: Read): Promise<Answer> {
  return vetIssues(reader, await reader.get(z.array(Issue), path));
}

async function issue(reader: Reader, { path }: Read): Promise<Answer> {
  return only(await vetIssues(reader, [await reader.get(Issue, path)]));
}

async function comments(reader: Reader, { path }: Read): Promise<Answer> {
  return vetWritings(reader, await reader.get(z.array(Comment), path));
}

async function comment(reader: Reader, { path }: Read): Promise<Answer> {
  return only(await vetWritings(reader, [await reader.get(Comment, path)]));
}

async function pull(reader: Reader, { id, path, wantsDiff }: Read): Promise<Answer> {
  if (!wantsDiff) return only(await vetPulls(reader, [await reader.get(Pull, path)]));
  await requireTrustedCode(reader, id);
  return reader.diff(path);
}

function code(shape: z.ZodType): Route {
  return async (reader, { id, path }) => {
    await requireTrustedCode(reader, id);
    return reader.get(z.array(shape), path);
  };
}

function only([item]: object[]): object {
  if (!item) throw new ReadRefusal(404, "That is in another repository.");
  return item;
}
