export interface Numbered {
  id: number;
  number: number;
}

export interface Draft {
  title: string;
  body?: string;
  labels?: string[];
  assignees?: string[];
}

interface Remark {
  path: string;
  line?: number;
  body: string;
}

/** Someone who acts through GitHub's REST routes, as `gh api` would. */
export class Person {
  readonly login: string;
  readonly #repositoryUrl: string;
  readonly #token: string;

  constructor(login: string, token: string, repositoryUrl: string) {
    this.login = login;
    this.#token = token;
    this.#repositoryUrl = repositoryUrl;
  }

  /** The path is under the repository's own. */
  async calls<T>(method: string, path: string, body?: object): Promise<T> {
    const text = await this.#request(method, path, "application/vnd.github+json", body);
    return text && JSON.parse(text);
  }

  opens(draft: Draft): Promise<Numbered> {
    return this.calls("POST", "/issues", draft);
  }

  /** Opens an issue and hands it to Factory. */
  delegates(draft: Draft): Promise<Numbered> {
    return this.opens({ labels: ["ready-for-agent"], assignees: [this.login], ...draft });
  }

  async labels({ number }: Numbered, label = "ready-for-agent"): Promise<void> {
    await this.calls("POST", `/issues/${number}/labels`, { labels: [label] });
  }

  async unlabels({ number }: Numbered, label = "ready-for-agent"): Promise<void> {
    await this.calls("DELETE", `/issues/${number}/labels/${label}`);
  }

  async assigns({ number }: Numbered, login = this.login): Promise<void> {
    await this.calls("POST", `/issues/${number}/assignees`, { assignees: [login] });
  }

  async edits({ number }: Numbered, fields: object): Promise<void> {
    await this.calls("PATCH", `/issues/${number}`, fields);
  }

  comments({ number }: Numbered, body: string): Promise<{ id: number }> {
    return this.calls("POST", `/issues/${number}/comments`, { body });
  }

  /** Opens an issue, for the agent unless the draft has other labels, and attaches it. */
  async opensUnder(parent: Numbered, draft: Draft): Promise<Numbered> {
    const child = await this.opens({ labels: ["ready-for-agent"], ...draft });
    await this.attaches(parent, child);
    return child;
  }

  async attaches({ number }: Numbered, child: Numbered): Promise<void> {
    await this.calls("POST", `/issues/${number}/sub_issues`, { sub_issue_id: child.id });
  }

  async detaches({ number }: Numbered, child: Numbered): Promise<void> {
    await this.calls("DELETE", `/issues/${number}/sub_issue`, { sub_issue_id: child.id });
  }

  /** Links the issue to one that it is blocked by. */
  async blocks({ number }: Numbered, by: Numbered): Promise<void> {
    await this.calls("POST", `/issues/${number}/dependencies/blocked_by`, { issue_id: by.id });
  }

  async unblocks({ number }: Numbered, by: Numbered): Promise<void> {
    await this.calls("DELETE", `/issues/${number}/dependencies/blocked_by/${by.id}`);
  }

  closes(issue: Numbered, reason: "completed" | "not_planned" = "completed"): Promise<void> {
    return this.edits(issue, { state: "closed", state_reason: reason });
  }

  /** Commits one file to a branch that exists, and gives the commit. */
  async pushes(branch: string, message: string, path: string, text: string): Promise<string> {
    const at = `/contents/${path}`;
    const old = await this.calls<{ sha: string }>("GET", `${at}?ref=${encodeURIComponent(branch)}`).catch(() => {});
    const upload = { branch, message, content: Buffer.from(text).toString("base64"), sha: old?.sha };
    return (await this.calls<{ commit: { sha: string } }>("PUT", at, upload)).commit.sha;
  }

  async branches(name: string, from = "main"): Promise<void> {
    const { object } = await this.calls<{ object: { sha: string } }>("GET", `/git/ref/heads/${from}`);
    await this.calls("POST", "/git/refs", { ref: `refs/heads/${name}`, sha: object.sha });
  }

  requestsChanges({ number }: Numbered, body: string, comments: Remark[] = []): Promise<{ id: number }> {
    return this.calls("POST", `/pulls/${number}/reviews`, { event: "REQUEST_CHANGES", body, comments });
  }

  approves({ number }: Numbered): Promise<{ id: number }> {
    return this.calls("POST", `/pulls/${number}/reviews`, { event: "APPROVE" });
  }

  async dismisses({ number }: Numbered, review: { id: number }): Promise<void> {
    await this.calls("PUT", `/pulls/${number}/reviews/${review.id}/dismissals`, { message: "Dismissed" });
  }

  async merges({ number }: Numbered): Promise<void> {
    await this.calls("PUT", `/pulls/${number}/merge`);
  }

  /** Plays CI. `more` may hold the run's `output`, and the job's `log` and `workflow`. */
  reportsCheck(commit: string, name: string, conclusion: string, more: object = {}): Promise<{ id: number }> {
    return this.calls("POST", "/check-runs", { head_sha: commit, name, conclusion, ...more });
  }

  async reportsStatus(commit: string, context: string, state: string, description?: string): Promise<void> {
    await this.calls("POST", `/statuses/${commit}`, { context, state, description });
  }

  /** Presses Re-run on a check run. */
  async reruns({ id }: { id: number }): Promise<void> {
    await this.calls("POST", `/check-runs/${id}/rerequest`);
  }

  /** The same person, in another repository, given as `owner/name`. */
  in(repository: string): Person {
    return new Person(this.login, this.#token, this.#repositoryUrl.replace(/[^/]+\/[^/]+$/, repository));
  }

  readsDiff({ number }: Numbered): Promise<string> {
    return this.#request("GET", `/pulls/${number}`, "application/vnd.github.diff");
  }

  async #request(method: string, path: string, accept: string, body?: object): Promise<string> {
    const headers = { accept, authorization: `token ${this.#token}`, "content-type": "application/json" };
    const response = await fetch(this.#repositoryUrl + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} as ${this.login} gave ${response.status}: ${text}`);
    return text;
  }
}
