import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import type { Checkout } from "../../core/checkout.ts";
import { checkOutScript } from "../check-out-script.ts";
import { type Computer, type Environment, places } from "../computer.ts";
import { extrasEnvironment, extrasScript } from "../extras-script.ts";
import type { Bubblewrap } from "./bubblewrap.ts";
import type { Layout } from "./layout.ts";

const submodulesPack = "pack/submodules.pack";

/** Fills the workspace. It has a brief sandbox of its own, so that it can run while the computer's is starting. */
export async function checkOut({ file, args, env }: Bubblewrap, layout: Layout, checkout: Checkout): Promise<void> {
  async function run(script: string, variables: Environment, mounts: string[] = []): Promise<void> {
    const { failed, stderr } = await execa(file, [...args, ...mounts, "bash", "-c", script], {
      env: { ...env, ...variables },
      extendEnv: false,
      stdin: "ignore",
      reject: false,
    });
    if (failed) throw new Error(`Could not check out ${checkout.commit} in the computer: ${stderr}`);
  }

  const files = run(checkOutScript, { BRANCH: checkout.branch, COMMIT: checkout.commit });
  const [extras] = await Promise.all([checkout.extras?.(), files]).finally(() => files);
  if (!extras) return;
  if (extras.submodules.length > 0) {
    await writeFile(join(layout.objects, submodulesPack), extras.pack());
    await run(`git index-pack ${places.objects}/${submodulesPack}`, {}, ["--bind", layout.objects, places.objects]);
  }
  await run(extrasScript, extrasEnvironment(extras));
}

/** Moves a warm start's work tree. Only the computer's own sandbox has it whole. */
export async function moveTo(computer: Computer, { branch, commit }: Checkout): Promise<void> {
  const { code, output } = await computer.run(checkOutScript, { env: { BRANCH: branch, COMMIT: commit } });
  if (code !== 0) throw new Error(`Could not check out ${commit} in the computer: ${output}`);
}
