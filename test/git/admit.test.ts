import { expect, test } from "vitest";
import { fault, makeOrigin } from "./origin.ts";

function newFile(path: string) {
  return `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;
}

async function admitPatch(patch: string, script?: string) {
  const { repository, base } = await makeOrigin(script);
  return repository.admit({ base, tree: "0".repeat(40), patch: Buffer.from(patch) });
}

test("names every path that a candidate touches, both ends of a rename too", async () => {
  const { repository, candidate } = await makeOrigin();
  const change = await candidate(`mv numbers 'a b'; printf '\\0\\1' > $'new\\nline'; ln -s /etc/passwd 開発`);
  expect(await repository.admit(change)).toEqual({ paths: ["a b", "new\nline", "numbers", "開発"], large: [] });
  expect(await repository.admit(await candidate(""))).toEqual({ paths: [], large: [] });
});

test("promise 4: a patch that was cut short, emptied or garbled is refused", async () => {
  const { repository, candidate } = await makeOrigin();
  const whole = await candidate("echo a > a; echo b > b");
  const cut = whole.patch.subarray(0, Buffer.from(whole.patch).lastIndexOf("diff --git"));
  for (const patch of [cut, new Uint8Array(), Buffer.from("nonsense\n")]) {
    await expect(repository.admit({ ...whole, patch })).rejects.toMatchObject(fault("candidate_invalid"));
  }
});

test.for([".git/config", "a/.GIT/config", "git~1/config", ".g\u200cit/config", "../outside"])(
  "promise 4: the path %s is refused",
  async (path) => {
    const refusal = fault("candidate_invalid", expect.stringContaining("invalid path"));
    await expect(admitPatch(newFile(path))).rejects.toMatchObject(refusal);
  },
);

test("a new submodule is refused", async () => {
  const { repository, candidate } = await makeOrigin();
  const change = await candidate("git init -q inner; git -C inner commit -q --allow-empty -m Inner");
  await expect(repository.admit(change)).rejects.toMatchObject(
    fault("candidate_invalid", "It adds or moves the submodule inner."),
  );
});

function many(count: number, part: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => part(index)).join("");
}

function copy(index: number) {
  return `diff --git a/big b/${index}\nsimilarity index 100%\ncopy from big\ncopy to ${index}\n`;
}

const oversized: [string, () => string][] = [
  ["25000 files", () => many(25_001, (index) => newFile(`${index}`))],
  ["25000 folders", () => many(30, (index) => newFile(`${index}/${"a/".repeat(1000)}b`))],
  ["too long", () => newFile("a".repeat(5000))],
  ["200 MiB", () => "diff --git a/a b/a\nnew file mode 100644\nGIT binary patch\nliteral 9000000000\n"],
  ["200 MiB", () => many(21, copy)],
  ["expands", () => many(1000, copy)],
];

test.for(oversized)("promise 9: a small patch is refused with %j", async ([words, patch]) => {
  await expect(admitPatch(patch(), "truncate -s 10M big")).rejects.toMatchObject(
    fault("candidate_too_large", expect.stringContaining(words)),
  );
});
