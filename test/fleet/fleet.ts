import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approve, write } from "../../playground/model/steps.ts";
import { untilDiscovered } from "../../playground/stage.ts";
import { startS3 } from "../artifacts/s3-server.ts";
import { surroundings } from "../processes/command.ts";
import { startTlsRedis } from "./tls-redis.ts";

const agents = { one: "codex", two: "codex", three: "claude" };
const targets = 30;
const writes = 100_000;

test("three workers that share only Redis and a bucket finish 30 targets", async () => {
  console.log("GitHub and the model are stand-ins. The write limits of GitHub and of Factory are raised.");
  const scenery = await surroundings({ writesPerMinute: writes, writesPerHour: writes });
  const { command, folder, github, maintainer, model, until } = scenery;
  const names = Object.keys(agents);
  const [bucket, redis] = await Promise.all([startS3(folder), startTlsRedis(folder, ["server", ...names])]);
  const settingsOf = (name: string) => ({
    ...bucket,
    ...scenery.claudeEnv,
    REDIS_URL: redis.urlOf(name),
    FACTORY_DATA: join(folder, name),
    FACTORY_WORKER_NAME: name,
    FACTORY_ATTEMPTS_AT_ONCE: "2",
    FACTORY_WRITES_PER_MINUTE: `${writes}`,
    FACTORY_WRITES_PER_HOUR: `${writes}`,
  });

  await github.commit({ ".github/factory.yml": "checks:\n  - test -f done.txt\n" });
  const server = command(["serve"], settingsOf("server"));
  const workers = Object.entries(agents).map(([name, agent]) =>
    command(["worker"], { ...settingsOf(name), FACTORY_AGENTS: agent }),
  );
  github.deliverTo(await server.webhookUrl());
  await Promise.all(workers.map((worker) => worker.prints(/Factory is ready/)));
  await untilDiscovered(scenery);

  model.otherwise(() => [write("done.txt", "Done\n"), approve("Did it.")]);
  await maintainer.calls("POST", "/labels", { name: "agent:claude" });
  const issues: { number: number; agent: string }[] = [];
  for (let n = 1; n <= targets; n++) {
    const agent = n % 3 === 0 ? "claude" : "codex";
    const labels = ["ready-for-agent", ...(agent === "claude" ? ["agent:claude"] : [])];
    issues.push({ ...(await maintainer.delegates({ title: `Target ${n}`, labels })), agent });
  }
  const problems = () => issues.flatMap((issue) => github.problems(issue));
  await until(() => problems().length > 0 || issues.every((each) => github.status(each)?.includes("ready for review")));

  expect(problems()).toEqual([]);
  expect(github.pullRequests()).toMatchObject(issues.map(() => ({ draft: false, files: ["done.txt"] })));
  const listed = await command(["workers", "--json"], settingsOf("server")).child;
  expect(JSON.parse(listed.stdout)).toMatchObject(
    Object.entries(agents)
      .toSorted()
      .map(([name, agent]) => ({ name, state: "working", agents: [{ name: agent }] })),
  );

  const exits = await Promise.all([...workers, server].map((each) => each.stop()));
  expect(exits.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0]);
  const logs = exits.map(({ stdout }) => stdout.split("\n").map((line) => JSON.parse(line)));
  expect(logs.flat().filter(({ level }) => level >= 40)).toEqual([]);
  const [one = [], two = [], three = []] = logs.map((lines) =>
    lines.filter(({ msg }) => msg === "attempt.started").map(({ target }) => Number(target.split("-")[1])),
  );
  console.log(`Attempts: ${one.length} and ${two.length} by Codex's workers, ${three.length} by Claude Code's.`);
  const numbersFor = (agent: string) => issues.filter((issue) => issue.agent === agent).map(({ number }) => number);
  expect(three.toSorted()).toEqual(numbersFor("claude").toSorted());
  expect([...one, ...two].toSorted()).toEqual(numbersFor("codex").toSorted());
  expect(Math.min(one.length, two.length)).toBeGreaterThan(0);
  expect(names.filter((name) => existsSync(join(folder, name, "artifacts")))).toEqual([]);
  expect(await redis.admin.acl("LOG"), "commands that Redis refused").toEqual([]);

  const refused = [redis.urlOf("one").replace(/\?.*/, ""), redis.urlOf("one").replace("password", "guess")];
  const tries = await Promise.all(refused.map((REDIS_URL) => command(["workers"], { REDIS_URL }).child));
  expect(tries).toMatchObject([/self-signed/, /WRONGPASS/].map((why) => ({ stderr: expect.stringMatching(why) })));
});
