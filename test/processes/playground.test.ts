import { readdir, readFile, readlink } from "node:fs/promises";
import { expect, test } from "vitest";
import { Person } from "../../playground/person.ts";
import { emptyFolder, factory } from "./command.ts";

/** The ids of the processes that work in this folder, or whose command names it. */
async function processesIn(folder: string) {
  const ids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name));
  const traces = await Promise.all(
    ids.map((id) => Promise.all([readlink(`/proc/${id}/cwd`), readFile(`/proc/${id}/cmdline`)]).catch(() => [])),
  );
  return ids.filter((_, index) => traces[index]?.join().includes(folder)).map(Number);
}

test("the playground plays one issue, prints the diff and leaves nothing behind", async () => {
  const folder = await emptyFolder();

  const { exitCode, stdout, stderr } = await factory(["playground"], folder, { TMPDIR: folder }).child;

  expect(exitCode, stderr).toBe(0);
  expect(stderr).toMatch(/^Using the scripted model.*$/);
  expect(stdout).toContain("The pull request is ready for review");
  expect(stdout).toContain("+++ b/notes/issue-1.md");
  expect(stdout).toContain("+# Add a note that greets new contributors");
  expect(await readdir(folder)).toEqual([]);
});

test("--serve takes plain REST, starts a killed Factory again, and cleans up on SIGTERM", async () => {
  const folder = await emptyFolder();
  const playground = factory(["playground", "--serve"], folder, { TMPDIR: folder });
  const line = await playground.prints(/^(\{"api".*)\n/m);
  const served = JSON.parse(line);
  const text = expect.any(String);
  expect(served).toEqual({
    api: text,
    git: text,
    repo: "acme/widgets",
    tokens: { maintainer: text, teammate: text, outsider: text },
    dashboard: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    pid: expect.any(Number),
  });
  const teammate = new Person("teammate", served.tokens.teammate, `${served.api}/repos/${served.repo}`);
  const pulls = () => teammate.calls("GET", "/pulls");

  await teammate.delegates({ title: "Before the kill" });
  await expect.poll(pulls).toMatchObject([{ title: "Before the kill", draft: false }]);
  const requests = await (await fetch(`${served.api}/_requests`)).json();
  expect(requests).toContainEqual({ method: "POST", path: "/repos/acme/widgets/pulls", status: 201 });

  expect(await processesIn(folder)).toContain(served.pid);
  process.kill(served.pid, "SIGKILL");
  await playground.prints(/Factory died/);
  await teammate.delegates({ title: "After the kill" });
  await expect.poll(pulls).toMatchObject([{ draft: false }, { draft: false }]);
  expect(await (await fetch(served.dashboard)).text()).toMatch(
    /After the kill.*Before the kill|Before the kill.*After the kill/s,
  );

  expect(await playground.stop()).toMatchObject({ exitCode: 0, stdout: line });
  expect(await processesIn(folder)).toEqual([]);
  expect(await readdir(folder)).toEqual([]);
});
