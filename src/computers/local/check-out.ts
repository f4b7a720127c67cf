import { execa } from "execa";
import type { Checkout } from "../../core/checkout.ts";
import { checkOutScript } from "../check-out-script.ts";
import type { Bubblewrap } from "./bubblewrap.ts";

/** Fills the workspace. It has a brief sandbox of its own, so that it can run while the computer's is starting. */
export async function checkOut({ file, args, env }: Bubblewrap, { branch, commit }: Checkout): Promise<void> {
  const { failed, stderr } = await execa(file, [...args, "bash", "-c", checkOutScript], {
    env: { ...env, BRANCH: branch, COMMIT: commit },
    extendEnv: false,
    stdin: "ignore",
    reject: false,
  });
  if (failed) throw new Error(`Could not check out ${commit} in the computer: ${stderr}`);
}
