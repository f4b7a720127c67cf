import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { ProbotOctokit } from "probot";
import { expect, onTestFinished, test } from "vitest";
import { heedRateLimits } from "../../src/github/rate-limits.ts";

async function clientOf(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const octokit = new ProbotOctokit({ baseUrl, retry: { enabled: false }, throttle: { enabled: false } });
  const pauses: number[] = [];
  heedRateLimits(octokit.hook, async (seconds) => void pauses.push(seconds));
  return { octokit, pauses };
}

const spent = () => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": Math.round(Date.now() / 1000) + 3000 });
const secondary = { message: "You have exceeded a secondary rate limit." };
const untilReset = [expect.closeTo(3000, -2)];

test.for([
  ["a secondary limit", 403, () => ({ "retry-after": 7 }), secondary, [7]],
  ["one that names no time", 429, () => ({}), secondary, [60]],
  ["a spent quota", 403, spent, { message: "API rate limit exceeded" }, untilReset],
  ["GraphQL's spent quota", 200, spent, { errors: [{ type: "RATE_LIMITED", message: "Exceeded" }] }, untilReset],
  ["another refusal", 403, () => ({}), { message: "Resource not accessible by integration" }, []],
] as const)("the pause after %s", async ([, status, headers, body, expected]) => {
  const { octokit, pauses } = await clientOf((_, response) => {
    response.writeHead(status, { "content-type": "application/json", ...headers() }).end(JSON.stringify(body));
  });
  await expect(octokit.request("POST /graphql")).rejects.toThrow();
  expect(pauses).toEqual(expected);
});

test("ten requests go at once, a failure frees its turn, and a token waits for none", async () => {
  const held: (() => void)[] = [];
  const { octokit } = await clientOf(({ url }, response) => {
    if (url === "/meta") held.push(() => response.writeHead(404).end());
    else response.end();
  });
  const all = Promise.allSettled(Array.from({ length: 12 }, () => octokit.request("GET /meta")));
  await expect.poll(() => held.length).toBe(10);
  await octokit.request("POST /app/installations/1/access_tokens");
  expect(held).toHaveLength(10);

  for (const answer of held.splice(0)) answer();
  await expect.poll(() => held.length).toBe(2);
  for (const answer of held) answer();
  await all;
});
