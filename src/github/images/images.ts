import { once } from "node:events";
import type { Logger } from "pino";
import { z } from "zod";
import type { Place } from "../../core/address.ts";
import type { GitHub } from "../github.ts";
import { downloadImage, type Picture } from "./download.ts";
import { attachmentsIn, uploadOf } from "./hosts.ts";

interface ImageSearch {
  github: GitHub;
  log: Logger;
  place: Place;
  webUrl: string;
  most: number;
}

/** Approved text, and its REST path under the repository's own. */
interface Source {
  path: string;
  text: string;
}

const timeoutMs: number = 20_000;
/** Every request to the model carries them all, in base64, and must stay within the gateway's limit. */
const maxTotalBytes: number = 15 * 1024 * 1024;

const Rendered = z.object({ body_html: z.string() });

/** The uploads that the texts name, by their addresses there. One that cannot be had has no picture. Never rejects. */
export async function fetchImages(
  search: ImageSearch,
  sources: Source[],
): Promise<{ url: string; picture?: Picture }[]> {
  const { github, log, place, webUrl, most } = search;
  const named = sources.flatMap(({ path, text }) => attachmentsIn(text, webUrl).map((url) => ({ path, url })));
  const uploads = named.map(({ url }) => uploadOf(url));
  const wanted = [...new Set(uploads)].slice(0, most).flatMap((upload) => named[uploads.indexOf(upload)] ?? []);
  const signal = AbortSignal.timeout(timeoutMs);
  const signed = new Map([...new Set(wanted.map(({ path }) => path))].map((path) => [path, signedUrls(search, path)]));

  async function fetchOne(url: URL, path: string): Promise<Picture> {
    const address = (await signed.get(path))?.find((other) => other.search && uploadOf(other) === uploadOf(url));
    if (address) return downloadImage(address, { webUrl, signal });
    return downloadImage(url, { webUrl, signal, token: await github.gitToken(place) });
  }

  const late = once(signal, "abort").then(() => undefined);
  const pictures = await Promise.all(
    wanted.map(({ url, path }) =>
      Promise.race([fetchOne(url, path), late]).catch((error: unknown) => {
        log.info({ upload: uploadOf(url), reason: String(error) }, "An attachment was left out");
        return undefined;
      }),
    ),
  );

  let room = maxTotalBytes;
  return wanted.map(({ url }, index) => {
    const picture = pictures[index];
    if (!picture || picture.bytes.length > room) return { url: url.href };
    room -= picture.bytes.length;
    return { url: url.href, picture };
  });
}

/** GitHub signs a private upload's address when it renders the text. That text may be newer than the approved one. */
async function signedUrls({ github, place, webUrl }: ImageSearch, path: string): Promise<URL[]> {
  try {
    const octokit = await github.installation(place.installationId);
    const headers = { accept: "application/vnd.github.html+json" };
    const { data } = await octokit.request(`GET /repos/${place.repository}${path}`, { headers });
    return attachmentsIn(Rendered.parse(data).body_html, webUrl);
  } catch {
    // A public upload needs no signature.
    return [];
  }
}
