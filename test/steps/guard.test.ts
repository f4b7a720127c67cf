import { generateKeyPairSync } from "node:crypto";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { attemptOf } from "../../src/core/lookup.ts";
import { Settings } from "../../src/core/settings.ts";
import type { FollowUp, Target } from "../../src/core/state.ts";
import { keepObject } from "../../src/git/lfs/objects.ts";
import { pointerText } from "../../src/git/lfs/pointer.ts";
import { protectedAmong } from "../../src/git/protected-paths.ts";
import { RepositoryCache } from "../../src/git/repository-cache.ts";
import { guard } from "../../src/steps/guard.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { landing } from "../core/story.ts";
import { makeOrigin } from "../git/origin.ts";

const token = `ghp_${"a1".repeat(18)}`;
const ownSecret = "the-key-of-the-model";
const secrets = await Secrets.open([ownSecret]);
const workflow = "mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml";

interface Setting {
  approval?: object;
  approved?: boolean;
  byWriter?: boolean;
  workflows?: boolean;
  merges?: string;
}

/** A repository as `script` leaves it, and what the guards say of a further commit. */
async function repositoryWith(script = "seq 20 > numbers") {
  const origin = await makeOrigin(script);

  async function judge(commit: string, onto: string, setting: Setting = {}) {
    const { approval, approved, byWriter = true, workflows = true, merges } = setting;
    await origin.repository.fetch(["main"]);
    const story = landing();
    const attempt = attemptOf(story.target, story.attempt);
    const followUp = merges ? ({ kind: "merge", merges } as FollowUp) : undefined;
    const issue = story.target.issues[7];
    const target = {
      ...story.target,
      place: { ...story.target.place, repositoryId: 7 },
      base: { branch: "main", head: origin.base },
      settings: Settings.parse({ approval }),
      trees: approved ? { [attempt.change?.tree ?? ""]: "approved" } : {},
      tasks: { 7: { ...story.task, followUp } },
      issues: { 7: { ...issue, outline: { ...issue?.outline, byWriter } } },
    } as Target;
    const github = { mayPushWorkflows: async () => workflows };
    return guard({ cache: new RepositoryCache(origin.cacheFolder), secrets, github }, target, {
      attempt,
      commit,
      onto,
    });
  }

  async function after(command: string, setting?: Setting) {
    const onto = await origin.sh("git rev-parse HEAD");
    return judge(await origin.commit(command), onto, setting);
  }
  return { ...origin, judge, after };
}

test.each([
  [".github/workflows/ci.yml", "100644", true],
  [".GitHub/Workflows/deep/x\ny", "100644", true],
  [".github/actions/build/run.sh", "100755", true],
  ["tools/release/Action.yaml", "100644", true],
  ["codeowners", "100644", true],
  [".github/CODEOWNERS", "100644", true],
  ["docs/CODEOWNERS", "000000", true],
  [".github/factory.yml", "100644", true],
  [".github/factory/prompts/all.md", "100644", true],
  [".github", "120000", true],
  ["Docs", "120000", true],
  ["infra", "120000", true],
  ["infra/prod/main.tf", "100644", true],
  ["infra/prod/README.md", "100644", false],
  ["src/CODEOWNERS", "100644", false],
  [".github/workflows.md", "100644", false],
  ["doc", "120000", false],
  ["...", "100644", false],
])("%j with mode %s is protected: %s", (path, mode, expected) => {
  const change = { path, mode, oldMode: "000000", blob: "", oldBlob: "" };
  expect(protectedAmong([change], ["/infra/prod/*", "!README.md", "!CODEOWNERS"]).length === 1).toBe(expected);
});

test("case 33: a rename of CODEOWNERS is held, as a change of its mode is, until it is approved", async () => {
  const { after } = await repositoryWith("echo '* @ada' > CODEOWNERS");
  expect(await after("echo hello > greeting")).toBeUndefined();
  expect((await after("chmod +x CODEOWNERS"))?.detail).toContain("new mode 100755");

  const held = await after("mv CODEOWNERS A");
  expect(held?.code).toBe("needs_approval");
  expect(held?.detail).toMatch(/^It touches protected paths: "CODEOWNERS"\n\ndiff .*-\* @ada.*b\/A\n/s);
  expect(await after("mv A CODEOWNERS", { approved: true })).toBeUndefined();
});

test.each([
  ["in a file that holds a NUL byte", `printf 'a\\0${token}' > blob`],
  ["in UTF-16", `echo ${token} | iconv -t UTF-16 > notes`],
  ["across the end of a window", `(head -c 1048560 /dev/zero | tr '\\0' '\\n'; echo ${token}) > long`],
  ["in a path", `touch ${token}`],
  ["of the deployment", `echo ${ownSecret} > notes`],
])("case 33: a key %s is held, and not shown", async (_, command) => {
  const held = await (await repositoryWith()).after(command);
  expect(held?.code).toBe("secret_found");
  expect(held?.detail).not.toMatch(/a1a1|the-key/);
});

test("a key that was there holds nothing, and is not shown beside a new one", async () => {
  const pem = () =>
    generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" });
  const [old, fresh] = [`${pem()}`, `${pem()}`];
  const { after } = await repositoryWith(`echo '${old}${"x".repeat(50)} ${token}' > keys; seq 9 >> keys`);
  expect(await after("echo more >> keys")).toBeUndefined();
  expect(await after("sed 's/$/\\r/' keys > moved; rm keys")).toBeUndefined();

  const held = await after(`echo '${fresh}' >> moved; sed -i 1,3d moved`);
  expect(held?.detail).toContain('secret (PrivateKey) in: "moved"');
  for (const line of [...`${old}${fresh.trim()}`.split("\n"), "ghp_"]) expect(held?.detail).not.toContain(line);
});

test("one problem gives every reason, shows protected paths first, and says that it is cut", async () => {
  const { after } = await repositoryWith(workflow);
  const command = `seq 300000 > a; echo ${token} > b; printf 'safe\\xe2\\x80\\xae\\n' > z.tf`;
  const held = await after(command, { byWriter: false, approval: { paths: ["*.tf"], fileMb: 1 } });

  expect(held?.code).toBe("secret_found");
  expect(held?.detail).toMatch(
    /"z.tf"\n.*"b"\n.*1 MiB: "a"\n.*issue #7.*\n\nTHIS DIFF IS CUT. Of 3 changed, it shows 2/,
  );
  expect(held?.detail).toMatch(/\+safe<U\+202E>.*\+REDACTED.*\+1\n/s);
  expect(held?.detail?.length).toBeLessThan(18_000);
});

test("work on an outsider's issue waits where there are workflows, unless the settings say not", async () => {
  const [bare, { after }] = await Promise.all([repositoryWith(), repositoryWith(workflow)]);
  expect(await bare.after("touch a", { byWriter: false })).toBeUndefined();
  expect(await after("touch a", { byWriter: false })).toMatchObject({ code: "needs_approval" });
  expect(await after("touch b", { byWriter: false, approval: { outsiders: false } })).toBeUndefined();
});

test("no approval lets through what GitHub would refuse", async () => {
  const { after } = await repositoryWith();
  expect(await after(workflow, { approved: true, workflows: false })).toEqual({
    code: "push_needs_workflows_permission",
    detail: '".github/workflows/ci.yml"',
  });
  expect(await after("truncate -s 101M huge", { approved: true })).toEqual({
    code: "file_too_large",
    detail: '"huge"',
  });
});

test("of a merge, only its own doing counts, and markers go back", async () => {
  const { sh, commit, judge } = await repositoryWith();
  await sh("git switch -qc theirs");
  const merges = await commit(`${workflow}; echo ${token} > numbers`);
  await sh("git switch -q main");
  const onto = await commit("echo ours > numbers");
  const setting = { merges, workflows: false };

  const marked = await commit("git merge theirs || true");
  expect(await judge(marked, onto, setting)).toEqual({ code: "conflict_markers_left", detail: '"numbers"' });
  expect(await judge(await commit(`echo ours ${token} > numbers`), onto, setting)).toBeUndefined();
  expect(await judge(await commit("touch CODEOWNERS"), onto, setting)).toMatchObject({ code: "needs_approval" });

  const dropped = await commit("rm -r CODEOWNERS .github");
  expect((await judge(dropped, onto, { merges }))?.detail).toContain("-on: push");
});

test("a file under LFS is judged and shown by what is behind its pointer", async () => {
  const { sh, commit, judge, cacheFolder } = await repositoryWith();
  const onto = await sh("git rev-parse HEAD");
  const git = await new RepositoryCache(cacheFolder).git(7);
  async function keeping(content: string) {
    const pointer = await keepObject(git, Readable.from([Buffer.from(content)]));
    return commit(`printf '${pointerText(pointer)}' > data.bin`);
  }

  const held = await judge(await keeping(`key\n${token}\n`), onto);
  expect(held?.code).toBe("secret_found");
  expect(held?.detail).toMatch(/Its content in Git LFS:\n\+key\n\+REDACTED$/);

  const unresolved = await keeping("<<<<<<< ours\noid a\n=======\noid b\n>>>>>>> theirs\n");
  expect(await judge(unresolved, onto, { merges: onto })).toMatchObject({ code: "conflict_markers_left" });
});
