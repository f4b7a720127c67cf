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
