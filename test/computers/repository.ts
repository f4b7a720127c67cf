import { chmod, mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import type { Checkout } from "../../src/core/checkout.ts";

/** A repository of two commits, with what an archive would lose or change. */
export async function makeCheckout(folder: string): Promise<Checkout> {
  await mkdir(folder, { recursive: true });
  const git = execa({ cwd: folder, env: { GIT_CONFIG_GLOBAL: "/dev/null" } });
  const commit = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org", "commit", "--quiet", "--message"];

  await git`git init --quiet`;
  await git`git remote add origin https://token@example.org/private.git`;
  await writeFile(join(folder, "README.md"), "Hello\n");
  await git`git add .`;
  await git`git ${commit} First`;

  await writeFile(join(folder, ".gitattributes"), "build.sh export-ignore\n");
  await writeFile(join(folder, "build.sh"), "echo built\n");
  await chmod(join(folder, "build.sh"), 0o755);
  await symlink("README.md", join(folder, "link"));
  await git`git add .`;
  await git`git ${commit} Second`;

  const { stdout: head } = await git`git rev-parse HEAD`;
  return {
    commit: head,
    branch: "factory/issue-7",
    objects: join(folder, ".git/objects"),
    pack: () => git({ input: `${head}\n`, encoding: "buffer" })`git pack-objects --revs --stdout`.iterable(),
  };
}
