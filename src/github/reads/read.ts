import { Reader, type Reading } from "./reader.ts";
import { ReadRefusal } from "./refusal.ts";
import { type Answer, routes } from "./routes.ts";

export interface Page {
  answer: Answer;
  /** The query of the next page. */
  next: string | undefined;
}

export const howToRead: string = `Use \`gh api repos/{owner}/{repo}/PATH\`, with GET and one of these paths: ${Object.keys(
  routes,
)
  .filter(Boolean)
  .map((template) => template.slice(1))
  .join(
    ", ",
  )}. For a diff, add \`-H 'Accept: application/vnd.github.diff'\` to pulls/{n}. For files and history, use git.`;

const parameters: readonly string[] = [
  ...["page", "per_page", "after", "before", "sort", "direction", "since"],
  ...["state", "labels", "assignee", "creator", "mentioned", "milestone", "type", "head", "base"],
  ...["check_name", "status", "filter", "app_id"],
];

/** A ref has no `..`, and nothing escaped but its slashes, so it cannot lead to another route. */
const ref: string = String.raw`(?!.*\.\.)\w(?:[\w./+@-]|%2[Ff])*`;

const matchers = Object.entries(routes).map(([template, route]) => ({
  pattern: new RegExp(`^${template.replace("{n}", "(\\d{1,16})").replace("{ref}", ref)}$`),
  route,
}));

/** Answers an agent's GET as GitHub would, less what no writer wrote or approved. Throws a `ReadRefusal`. */
export async function readForAgent(reading: Reading, url: URL, accept: string): Promise<Page> {
  const { repository } = reading.target.place;
  const [, named, path = ""] = /^\/repos\/([^/]+\/[^/]+)(.*?)\/?$/.exec(url.pathname) ?? [];
  if (named?.toLowerCase() !== repository.toLowerCase()) {
    throw new ReadRefusal(403, `Only ${repository} can be read. ${howToRead}`);
  }
  const matcher = matchers.find(({ pattern }) => pattern.test(path));
  if (!matcher) throw new ReadRefusal(403, `Factory does not serve that path. ${howToRead}`);

  const reader = new Reader(reading);
  const answer = await matcher.route(reader, {
    path: path + queryOf(url),
    id: matcher.pattern.exec(path)?.[1] ?? "",
    wantsDiff: /\.(diff|patch)\b/.test(accept),
  });
  return { answer, next: reader.next };
}

/** Dropping a filter would give a wrong answer, so one that is not known is refused. */
function queryOf({ searchParams }: URL): string {
  if ([...searchParams.keys()].some((name) => !parameters.includes(name))) {
    throw new ReadRefusal(400, `Factory passes on only these parameters: ${parameters.join(", ")}.`);
  }
  return searchParams.size > 0 ? `?${searchParams}` : "";
}
