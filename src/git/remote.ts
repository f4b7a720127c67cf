import type { Git, GitExit, GitOptions } from "./git.ts";

export interface Remote {
  /** GitHub's id for the repository, which survives a rename. */
  id: number;
  url: string;
  /** Asked for at each fetch and push, since tokens expire. `fresh` says that the last one was refused. */
  token: (fresh?: boolean) => Promise<string>;
  /** Another repository, by `owner/name`, or why it may not be read. Without this, submodules stay empty. */
  neighbour?: (name: string) => Promise<Remote | string>;
}

/** With prompts off, this is how git reports a 401. */
const tokenRefused = /could not read Username|Authentication failed|returned error: 401/;

export async function authorization({ token }: Remote, fresh = false): Promise<string> {
  return `Basic ${Buffer.from(`x-access-token:${await token(fresh)}`).toString("base64")}`;
}

/** Runs a command whose requests to this remote, and to no other, are signed. A token that is refused is replaced. */
export async function talk(git: Git, remote: Remote, args: string[], options?: GitOptions): Promise<GitExit> {
  async function attempt(fresh: boolean): Promise<GitExit> {
    const config = { [`http.${remote.url}.extraHeader`]: `Authorization: ${await authorization(remote, fresh)}` };
    return git.attempt(args, { ...options, config });
  }
  const exit = await attempt(false);
  return exit.code !== 0 && tokenRefused.test(exit.stderr) ? attempt(true) : exit;
}
