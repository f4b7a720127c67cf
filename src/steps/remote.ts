import type { Place } from "../core/address.ts";
import type { Remote } from "../git/remote.ts";
import { statusOf } from "../github/errors.ts";
import type { GitHub } from "../github/github.ts";
import { confirmLease } from "../ledger/lease.ts";

interface Found {
  id: number;
  html_url: string;
  private: boolean;
  visibility?: string;
}

export function remoteOf(github: Pick<GitHub, "installation" | "gitToken">, place: Place): Remote {
  function remote(id: number, page: string, tokenFor = id): Remote {
    // Every push and upload asks for the token last, so a worker that has lost its job is stopped here.
    const token = (fresh?: boolean): Promise<string> =>
      github.gitToken({ ...place, repositoryId: tokenFor }, fresh).finally(confirmLease);
    return { id, url: `${page}.git`, token };
  }

  async function find(name: string): Promise<Found> {
    const [owner = "", repo = ""] = name.split("/");
    const octokit = await github.installation(place.installationId);
    const { data } = await octokit.rest.repos.get({ owner, repo });
    return { ...data, id: Number(data.id) };
  }

  async function neighbour(name: string): Promise<Remote | string> {
    const other = await find(name).catch((error: unknown) => {
      if (statusOf(error) === 404 || statusOf(error) === 451) return undefined;
      throw error;
    });
    // Any token reads a public repository, and the App need not be installed there.
    if (other && !other.private) return remote(other.id, other.html_url, place.repositoryId);

    // These words are the same whether or not it exists, since anyone may read them.
    const own = await find(place.repository);
    if (!own.private) return "It is not public, and a public repository's run reads only public submodules.";
    if (!other) return "It does not exist, or the App is not installed on it.";
    if (own.visibility === "internal" && other.visibility !== "internal") {
      return "It is private, and an internal repository's run reads no private submodules.";
    }
    return remote(other.id, other.html_url);
  }

  return { ...remote(place.repositoryId, place.url), neighbour };
}
