import { execa } from "execa";
import type { Checkout } from "../../core/checkout.ts";
import { places } from "../computer.ts";
import type { Bubblewrap } from "./bubblewrap.ts";
import { inside } from "./layout.ts";

const script = `
  cd ${places.workspace}
  git init --quiet --template= --initial-branch="$1"
  echo ${inside.objects} > .git/objects/info/alternates
  git reset --quiet --hard "$2" --
`;

/** Fills the workspace. It has a brief sandbox of its own, so that it can run while the computer's is starting. */
export async function checkOut({ file, args, env }: Bubblewrap, { branch, commit }: Checkout): Promise<void> {
  const command = ["bash", "-ec", script, "check-out", branch, commit];
  const options = { env, extendEnv: false, stdin: "ignore", reject: false } as const;
  const { failed, stderr } = await execa(file, [...args, ...command], options);
  if (failed) throw new Error(`Could not check out ${commit} in the computer: ${stderr}`);
}
