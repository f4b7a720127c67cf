import { Fault } from "../../core/problem.ts";
import { gitIdentity } from "../account.ts";
import { checkOutScript } from "../check-out-script.ts";
import { type ComputerSpec, places } from "../computer.ts";
import { agentId, type Execd, exchange, type ScriptExit } from "./execd.ts";
import { holdPublishedPort, publishedPort } from "./published-port.ts";
import { ensureWitness, refusalsPath, witnessPath, witnessSource } from "./witness.ts";

const packPath = `${places.objects}/pack/checkout.pack`;

/** The exit code of `claimScript` in an image that will not do. */
const unfit = 92;

/** As root: looks the image over, gives the agent its folders, and closes the port that the server publishes. */
const claimScript = `
[ "$(id -u)" = 0 ] || { echo "Its user is not root." >&2; exit ${unfit}; }
for program in bash git node setsid base64 dd install mkfifo mktemp realpath tail; do
  [ -x "$(command -v $program)" ] || { echo "It has no $program." >&2; exit ${unfit}; }
done
set -e
install --directory --mode=755 ${exchange} ${places.objects} ${places.objects}/pack ${places.workspace} ${places.home}
chown ${agentId}:${agentId} ${places.workspace} ${places.home}
${holdPublishedPort} || { echo "Node could not take port ${publishedPort}." >&2; exit ${unfit}; }`;

const settleInScript = `
{ ${ensureWitness}; } &
printf %s "$IDENTITY" >> ~/.gitconfig
${checkOutScript}
wait`;

/** Makes a new sandbox one in which the agent can run commands. */
export async function claim(execd: Execd): Promise<void> {
  const exit = await execd.asRoot(claimScript);
  if (exit.code === unfit) throw new Fault("sandbox_image_unfit", exit.stderr.trim());
  demand(exit, "make the agent's folders");
}

/** Makes a new sandbox a computer. The objects stay root's, so the agent cannot change what its work is compared to. */
export async function furnish(execd: Execd, { checkout, allowedHosts }: ComputerSpec): Promise<void> {
  async function bringObjects(): Promise<void> {
    await execd.upload(packPath, checkout.pack());
    demand(await execd.asRoot(`git index-pack ${packPath}`), `take in ${checkout.commit}`);
  }

  await Promise.all([
    bringObjects(),
    claim(execd),
    execd.upload(witnessPath, witnessSource(allowedHosts)),
    execd.upload(refusalsPath, "", "agent writes"),
  ]);
  const env = { BRANCH: checkout.branch, COMMIT: checkout.commit, IDENTITY: gitIdentity };
  demand(await execd.asAgent(settleInScript, { env }), `check out ${checkout.commit}`);
}

function demand({ code, stderr }: ScriptExit, purpose: string): void {
  if (code !== 0) throw new Error(`Could not ${purpose} in the computer: ${stderr}`);
}
