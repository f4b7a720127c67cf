import { fileTypeFromBuffer } from "file-type";
import { isAttachment } from "./hosts.ts";

export interface Picture {
  /** By its content, whatever its name and headers say. */
  extension: string;
  bytes: Uint8Array;
}

interface Download {
  webUrl: string;
  /** Goes with the first request only, and only if that is to GitHub's own host. */
  token?: string;
  signal: AbortSignal;
}

export const maxImageBytes: number = 10 * 1024 * 1024;
const maxRedirects: number = 3;
/** What models can see. */
const extensions: readonly string[] = ["png", "jpg", "gif", "webp"];

/** Throws unless the address leads, by way of attachment hosts alone, to an image that a model can take. */
export async function downloadImage(url: URL, download: Download): Promise<Picture> {
  const bytes = await bytesOf(await follow(url, download, maxRedirects));
  const type = await fileTypeFromBuffer(bytes);
  if (!type || !extensions.includes(type.ext)) throw new Error("It is not a PNG, JPEG, GIF or WebP image.");
  return { extension: type.ext, bytes };
}

async function follow(url: URL, { webUrl, token, signal }: Download, redirects: number): Promise<Response> {
  if (!isAttachment(url, webUrl)) throw new Error("It leads away from GitHub's attachments.");
  const headers = token && url.origin === webUrl ? { authorization: `token ${token}` } : undefined;
  const response = await fetch(url, { headers, redirect: "manual", signal });
  if (response.ok) return response;

  await response.body?.cancel();
  const location = response.headers.get("location");
  if (!location || redirects === 0) throw new Error(`GitHub answered ${response.status}.`);
  return follow(new URL(location, url), { webUrl, signal }, redirects - 1);
}

async function bytesOf({ body }: Response): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxImageBytes) throw new Error("It is too large.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
