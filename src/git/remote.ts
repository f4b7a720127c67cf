export interface Remote {
  /** GitHub's id for the repository, which survives a rename. */
  id: number;
  url: string;
  /** Asked for at each fetch and push, since tokens expire. */
  token: () => Promise<string>;
  /** Another repository, by `owner/name`, or why it may not be read. Without this, submodules stay empty. */
  neighbour?: (name: string) => Promise<Remote | string>;
}

export async function authorization({ token }: Remote): Promise<string> {
  return `Basic ${Buffer.from(`x-access-token:${await token()}`).toString("base64")}`;
}

/** The git configuration that signs requests to this remote, and to no other. */
export async function credentials(remote: Remote): Promise<Record<string, string>> {
  return { [`http.${remote.url}.extraHeader`]: `Authorization: ${await authorization(remote)}` };
}
