import { readdirSync, readFileSync, readlinkSync } from "node:fs";

const listening = "0A";

/** The ports that a process listens on. Factory lets the system choose them. */
export function portsOf(pid: number): number[] {
  const open = readdirSync(`/proc/${pid}/fd`).map((fd) => targetOf(`/proc/${pid}/fd/${fd}`));
  return readFileSync(`/proc/${pid}/net/tcp`, "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state, , , , , , inode]) => state === listening && open.includes(`socket:[${inode}]`))
    .map(([, address]) => Number.parseInt(address.split(":")[1], 16));
}

/** Empty for a descriptor that has been closed since it was listed. */
function targetOf(link: string): string {
  try {
    return readlinkSync(link);
  } catch {
    return "";
  }
}
