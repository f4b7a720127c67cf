/** Each is named in full: anyone can make a bucket with a name like GitHub's. */
const publicHosts: readonly string[] = [
  "https://user-images.githubusercontent.com",
  "https://private-user-images.githubusercontent.com",
  "https://github-production-user-asset-6210df.s3.amazonaws.com",
];

const uuid = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const attachmentPath = new RegExp(String.raw`/(?:user-attachments/assets|assets/\d+|user/\d+/files)/${uuid}$`);
const lastUuid = new RegExp(String.raw`(${uuid})(?:\.\w+)?$`);

/** Whether this is an address at which the GitHub at `webUrl` keeps uploads. */
export function isAttachment({ origin, pathname, username, password }: URL, webUrl: string): boolean {
  if (username || password) return false;
  if (webUrl === "https://github.com" && publicHosts.includes(origin)) return true;
  return [webUrl, webUrl.replace("//", "//media.")].includes(origin) && attachmentPath.test(pathname);
}

/** The attachments that Markdown or HTML names, in order. */
export function attachmentsIn(text: string, webUrl: string): URL[] {
  return (text.match(/https?:\/\/[^\s"'<>()[\]`]*[\w=-]/g) ?? [])
    .flatMap((address) => URL.parse(address.replaceAll("&amp;", "&")) ?? [])
    .filter((url) => isAttachment(url, webUrl));
}

/** What an upload's address shares with its signed one. */
export function uploadOf({ pathname }: URL): string {
  return lastUuid.exec(pathname)?.[1] ?? pathname;
}
