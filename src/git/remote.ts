export interface Remote {
  /** GitHub's id for the repository, which survives a rename. */
  id: number;
  url: string;
  /** Asked for at each fetch and push, since tokens expire. */
  token: () => Promise<string>;
}

/** The git configuration that signs requests to this remote, and to no other. */
export async function credentials({ url, token }: Remote): Promise<Record<string, string>> {
  const basic = Buffer.from(`x-access-token:${await token()}`).toString("base64");
  return { [`http.${url}.extraHeader`]: `Authorization: Basic ${basic}` };
}
