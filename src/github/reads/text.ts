import { probeOf, type Subject } from "../../core/inquiry/inquiry.ts";
import type { Target } from "../../core/state.ts";
import { withoutHidden } from "../../text/hidden.ts";
import { withoutInvisible } from "../../text/invisible.ts";
import type { Reader } from "./reader.ts";
import type { Issue, Topic, Writing } from "./shapes.ts";

export const withheld: string = "[withheld by Factory: no writer of this repository wrote or approved this]";

/** Comments and reviews. Only its author and writers can edit a text, so a writer's holds no outsider's words. */
export async function vetWritings<T extends Writing>(reader: Reader, writings: T[]): Promise<T[]> {
  const writers = await reader.writersOf(writings);
  return writings.map((writing) => (isBy(writers, writing) ? visible(writing) : anonymous(writing)));
}

/** Issues and pull requests. */
export async function vetTopics<T extends Topic>(reader: Reader, topics: T[]): Promise<T[]> {
  const writers = await reader.writersOf(topics);
  const vetted = topics.map((topic) => vetTopic(reader, writers, topic));
  return vetted.map((topic) => ({ ...visible(topic), title: withoutInvisible(topic.title) }));
}

/** A parent, a sub-issue or a blocker can be in another repository, and is then left out. */
export function vetIssues(reader: Reader, issues: Issue[]): Promise<Issue[]> {
  const home = `/repos/${reader.target.place.repository}`.toLowerCase();
  const own = issues.filter(({ repository_url }) => repository_url.toLowerCase().endsWith(home));
  return vetTopics(reader, own);
}

function vetTopic<T extends Topic>({ target, attempt }: Reader, writers: Set<string>, topic: T): T {
  const { issues, bot } = target;
  // Factory's own pull requests are made from approved text.
  const trusted = isBy(writers, topic) || topic.user?.id === bot.id;
  const shown = trusted ? topic : { ...anonymous(topic), title: withheld };
  const known = issues[topic.number];
  const approved = subjectFor(target, attempt, topic.number) ?? known?.text;
  if (approved) return { ...shown, title: approved.title, body: approved.body };
  return known?.dispute ? { ...shown, title: withheld, body: withheld } : shown;
}

/** Asking for a plan or an investigation approves the issue's text for that inquiry's attempts, and no others. */
function subjectFor(target: Target, attempt: string, number: number): Subject | undefined {
  const probe = probeOf(target, { task: target.attempts[attempt]?.task ?? "" });
  return target.inquiries.find(({ id, issue }) => id === probe?.inquiry && issue === number)?.subject;
}

function visible<T extends Writing>(writing: T): T {
  return { ...writing, body: writing.body && withoutHidden(writing.body) };
}

function isBy(writers: Set<string>, { user }: Writing): boolean {
  return user?.type === "User" && writers.has(user.login);
}

/** An outsider chooses their login too. */
function anonymous<T extends Writing>(writing: T): T {
  return { ...writing, user: null, body: withheld };
}
