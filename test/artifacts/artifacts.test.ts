import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { openArtifacts } from "../../src/artifacts/artifacts.ts";

async function newStore() {
  const parent = await mkdtemp(join(tmpdir(), "factory-artifacts-"));
  onTestFinished(() => rm(parent, { recursive: true }));
  const folder = join(parent, "artifacts");
  return { folder, artifacts: openArtifacts(folder) };
}

test("gives back exactly what each attempt saved, empty files too", async () => {
  const { artifacts } = await newStore();
  await artifacts.save("1", "candidate.patch", Uint8Array.of(9, 0, 255, 9).subarray(1, 3));
  await artifacts.save("2", "candidate.patch", "");
  expect(await artifacts.load("1", "candidate.patch")).toEqual(Uint8Array.of(0, 255));
  expect(await artifacts.load("2", "candidate.patch")).toEqual(new Uint8Array());
  expect(await artifacts.load("3", "candidate.patch")).toBeUndefined();
});

test("an admin finds the file, and nobody else can read it", async () => {
  const { artifacts, folder } = await newStore();
  await artifacts.save("1", "packet/prompt.md", "Hello 🎉");
  const path = join(folder, "1/packet/prompt.md");
  expect(await readFile(path, "utf8")).toBe("Hello 🎉");
  for (const entry of [path, dirname(path), folder]) expect((await stat(entry)).mode & 0o077).toBe(0);
});

test("promise 7: a write that breaks off leaves the earlier file whole", async () => {
  const { artifacts, folder } = await newStore();
  await artifacts.save("1", "log", "whole");
  const program = `
    import { openArtifacts } from "./src/artifacts/artifacts.ts";
    await openArtifacts(process.argv[1]).save("1", "log", new Uint8Array(2_000_000));`;
  const node = ["node", "--input-type=module", "-e", program, folder];
  await expect(execa("prlimit", ["--fsize=1000000", ...node])).rejects.toThrow("EFBIG");
  expect(await artifacts.load("1", "log")).toEqual(new TextEncoder().encode("whole"));
});

test.for(["../2/log", "", "a b", ".hidden"])("the name %j is refused", async (name) => {
  const { artifacts } = await newStore();
  await expect(artifacts.save("1", name, "x")).rejects.toThrow("Cannot store");
});
