import { createReadStream } from "node:fs";
import { join } from "node:path";
import { type Checkout, type Extras, largeObjectsFolder } from "../../core/checkout.ts";
import { Fault } from "../../core/problem.ts";
import { gitIdentity } from "../account.ts";
import { checkOutScript } from "../check-out-script.ts";
import { type ComputerSpec, type Environment, places } from "../computer.ts";
import { extrasEnvironment, extrasScript } from "../extras-script.ts";
import { largeObjects } from "../lfs-filter.ts";
import { agentId, type Execd, exchange, type ScriptExit } from "./execd.ts";
import { holdPublishedPort, publishedPort } from "./published-port.ts";
import type { Snapshot } from "./snapshots.ts";
import { ensureWitness, refusalsPath, witnessPath, witnessSource } from "./witness.ts";

/** The exit code of `claimScript` in an image that will not do. */
const unfit = 92;

/** As root: looks the image over, gives the agent its folders and its witness, and closes the port that the server publishes. */
const claimScript = `
[ "$(id -u)" = 0 ] || { echo "Its user is not root." >&2; exit ${unfit}; }
for program in bash git node setsid base64 dd find install mkfifo mktemp realpath tail; do
  [ -x "$(command -v $program)" ] || { echo "It has no $program." >&2; exit ${unfit}; }
done
set -e
install --directory --mode=755 ${exchange} ${places.objects} ${places.objects}/pack ${largeObjects} ${places.workspace} ${places.home}
chown ${agentId}:${agentId} ${places.workspace} ${places.home}
printf %s "$WITNESS" > ${witnessPath}
: > ${refusalsPath}
chmod 644 ${witnessPath}
chmod 666 ${refusalsPath}
${holdPublishedPort} || { echo "Node could not take port ${publishedPort}." >&2; exit ${unfit}; }`;

/** As root: empties the folders that are one computer's alone. `find` follows no link. */
const vacateScript = `
for folder in ${exchange} /tmp /var/tmp; do
  [ ! -d $folder ] || find $folder -mindepth 1 -delete || exit
done`;

/** A snapshot keeps a file's size and second, but not its inode. Git would take each file as changed, and write it anew. */
const trustSizeAndTime: Environment = {
  GIT_CONFIG_COUNT: "2",
  GIT_CONFIG_KEY_0: "core.checkStat",
  GIT_CONFIG_VALUE_0: "minimal",
  GIT_CONFIG_KEY_1: "core.trustCtime",
  GIT_CONFIG_VALUE_1: "false",
};

function settleInScript(fill: string): string {
  return `
{ ${ensureWitness}; } &
printf %s "$IDENTITY" >> ~/.gitconfig
${fill}
wait`;
}

/** Makes a new sandbox one in which the agent can run commands. */
export async function claim(execd: Execd, allowedHosts: readonly string[]): Promise<void> {
  const exit = await execd.asRoot(claimScript, { WITNESS: witnessSource(allowedHosts) });
  if (exit.code === unfit) throw new Fault("sandbox_image_unfit", exit.stderr.trim());
  demand(exit, "make the agent's folders");
}

/** Makes a new sandbox a computer. The objects stay root's, so the agent cannot change what its work is compared to. */
export async function furnish(execd: Execd, { checkout, allowedHosts }: ComputerSpec, from?: Snapshot): Promise<void> {
  const [extras] = await Promise.all([
    checkout && bringExtras(execd, checkout),
    checkout && checkout.commit !== from?.commit && bringPack(execd, checkout.commit, checkout.pack(from?.commit)),
    claim(execd, allowedHosts),
  ]);
  const start = from ? trustSizeAndTime : { IDENTITY: gitIdentity };
  const env = { ...start, BRANCH: checkout?.branch ?? "", COMMIT: checkout?.commit ?? "" };
  const settled = await execd.asAgent(settleInScript(checkout ? checkOutScript : ""), { env });
  demand(settled, checkout ? `check out ${checkout.commit}` : "settle in");
  if (!extras) return;
  demand(await execd.asAgent(extrasScript, { env: extrasEnvironment(extras) }), "fill in submodules and large files");
}

/** Makes a halted computer fit for a snapshot. It runs none of the agent's commands after that. */
export async function vacate(execd: Execd): Promise<void> {
  demand(await execd.asRoot(vacateScript), "remove the temporary files");
}

async function bringExtras(execd: Execd, checkout: Checkout): Promise<Extras | undefined> {
  const extras = await checkout.extras?.();
  if (extras?.submodules.length) await bringPack(execd, "submodules", extras.pack());
  for (const name of extras?.largeObjects ?? []) {
    await execd.upload(`${largeObjects}/${name}`, createReadStream(join(checkout.objects, largeObjectsFolder, name)));
  }
  return extras;
}

async function bringPack(execd: Execd, name: string, pack: AsyncIterable<Uint8Array>): Promise<void> {
  const path = `${places.objects}/pack/${name}.pack`;
  await execd.upload(path, pack);
  demand(await execd.asRoot(`git index-pack ${path}`), `take in ${name}.pack`);
}

function demand({ code, stderr }: ScriptExit, purpose: string): void {
  if (code !== 0) throw new Error(`Could not ${purpose} in the computer: ${stderr}`);
}
