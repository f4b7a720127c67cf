import { expect, test } from "vitest";
import { downloadImage, maxImageBytes } from "../../src/github/images/download.ts";
import { attachmentsIn } from "../../src/github/images/hosts.ts";
import { listen } from "./rig.ts";

const id = "0f8fad5b-d9cb-469f-a165-70867728950e";
const path = `/user-attachments/assets/${id}`;
const gif = Buffer.from("R0lGODlhAQABAAAAACw=", "base64");

test.for([
  [true, "https://github.com", `https://github.com${path}`],
  [true, "https://github.com", `https://github.com/acme/widgets/assets/1/${id}`],
  [true, "https://github.com", `https://private-user-images.githubusercontent.com/1/2-${id}.png?jwt=a.b`],
  [true, "https://git.example", `https://git.example/storage/user/1/files/${id}`],
  [true, "https://git.example", `https://media.git.example/user/1/files/${id}`],
  [false, "https://git.example", `https://github.com${path}`],
  [false, "https://github.com", `http://github.com${path}`],
  [false, "https://github.com", `https://github.com.example${path}`],
  [false, "https://github.com", `https://github.com@example.org${path}`],
  [false, "https://github.com", "https://github.com/acme/widgets/raw/main/a.png"],
  [false, "https://github.com", `https://github-production-user-asset-1.s3.amazonaws.com/${id}`],
] as const)("case 8: it is %s that, on %s, %s is an attachment", ([is, webUrl, url]) => {
  expect(attachmentsIn(`See ![](${url}).`, webUrl).map(String)).toEqual(is ? [url] : []);
});

function download(webUrl: string, signal = new AbortController().signal) {
  return downloadImage(new URL(webUrl + path), { webUrl, token: "ours", signal });
}

test("case 8: the token goes with the first request only", async () => {
  const tokens: unknown[] = [];
  const { url } = await listen((request, response) => {
    tokens.push(request.headers.authorization);
    if (request.url === path) response.writeHead(302, { location: `${path}?signed` });
    response.end(gif);
  });
  expect(await download(url)).toEqual({ extension: "gif", bytes: gif });
  expect(tokens).toEqual(["token ours", undefined]);
});

test("case 8: a redirect to another host is not followed", async () => {
  let visits = 0;
  const other = await listen((_, response) => response.end(`${++visits}`));
  const { url } = await listen((_, response) => response.writeHead(302, { location: other.url + path }).end());
  await expect(download(url)).rejects.toThrow("leads away");
  expect(visits).toBe(0);
});

test.for([
  ["too large", 200, Buffer.concat([gif, Buffer.alloc(maxImageBytes)])],
  ["not a PNG", 200, "<svg/>"],
  ["answered 302", 302, ""],
] as const)("case 8: a download is refused as %s", async ([reason, status, body]) => {
  const headers = { "content-type": "image/png", location: path };
  const { url } = await listen((_, response) => response.writeHead(status, headers).end(body));
  await expect(download(url)).rejects.toThrow(reason);
});

test("case 8: a download that never ends is given up", async () => {
  const { url } = await listen((_, response) => response.write(gif));
  await expect(download(url, AbortSignal.timeout(50))).rejects.toThrow(/timeout/);
});
