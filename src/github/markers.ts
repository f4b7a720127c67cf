/** A marker is the first line of a comment, and counts only where Factory is the author. */
export function marked(marker: string, body: string): string {
  return `<!-- factory:${marker} -->\n${body}`;
}

export function markerOf(body: string): string | undefined {
  return /^<!-- factory:(\S+) -->/.exec(body)?.[1];
}

const begin = "<!-- factory:begin -->";
const end = "<!-- factory:end -->";

/** Puts Factory's section into a pull request's body, and keeps what people wrote around it. */
export function withSection(body: string, section: string): string {
  const ours = `${begin}\n${section}\n${end}`;
  const from = body.indexOf(begin);
  const to = body.lastIndexOf(end);
  if (from < 0 || to < from) return body ? `${body}\n\n${ours}` : ours;
  return body.slice(0, from) + ours + body.slice(to + end.length);
}
