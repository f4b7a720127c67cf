import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { Memory } from "../../src/ledger/memory.ts";
import { surroundings } from "./command.ts";

test("an admin lists a repository's memory, and what they delete is gone from Redis", async () => {
  const { github, command, startRedis } = await surroundings();
  const { url } = await startRedis();
  const redis = new Redis(url);
  onTestFinished(() => redis.disconnect());
  const { id } = github.repository;
  const memory = new Memory(redis);
  for (const text of ["A zebra\n\u001b[2J", "A yak"]) await memory.note(id, { id: text, text });
  const factory = (...args: string[]) => command(["memory", ...args], { REDIS_URL: url }).child;

  const [table, json, vague] = await Promise.all([
    factory("list", github.repo),
    factory("list", `${id}`, "--json"),
    factory("delete", github.repo),
  ]);
  const [zebra] = JSON.parse(json.stdout);
  expect(table.stdout).toMatch(new RegExp(`^${zebra.id} +repository +Factory +\\S+ +A zebra \\[2J$`, "m"));
  expect(vague).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--all") });

  expect((await factory("delete", github.repo, zebra.id)).stdout).toBe("Deleted 1 entry.");
  expect(await memory.entries(id)).toMatchObject([{ text: "A yak" }]);
  expect((await factory("delete", github.repo, "--all")).stdout).toBe("Deleted 1 entry.");
  expect(await redis.keys("factory:memory*")).toEqual([`factory:memory:${id}`]);
  expect(JSON.stringify(await redis.xrange(`factory:memory:${id}`, "-", "+"))).not.toMatch(/zebra|yak/);
});
