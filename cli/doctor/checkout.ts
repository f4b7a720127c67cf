import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../../src/core/checkout.ts";
import { type Environment, Git } from "../../src/git/git.ts";

const author = { "user.name": "Factory", "user.email": "doctor@factory.invalid" };

/** A new repository of one commit, whose README holds this text. */
export async function tinyCheckout(folder: string, env: Environment, readme: string): Promise<Checkout> {
  await mkdir(folder);
  const git = new Git(folder, env);
  await git.run(["init", "--quiet", "--bare"]);
  const blob = await git.run(["hash-object", "-w", "--stdin"], { input: readme });
  const tree = await git.run(["mktree"], { input: `100644 blob ${blob}\tREADME\n` });
  const commit = await git.run(["commit-tree", "-m", "Add a README", tree], { config: author });
  return {
    commit,
    branch: "main",
    objects: join(folder, "objects"),
    pack: () => git.stream(["pack-objects", "--revs", "--quiet", "--stdout"], `${commit}\n`),
  };
}
