import { randomUUID } from "node:crypto";
import { mkdir, open, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Fault } from "../src/core/problem.ts";
import type { Teardown } from "./teardown.ts";

const lockHeld = 75;

/** The id of the worker whose data folder this is. Undefined if none has started there. */
export async function readIdentity(folder: string): Promise<string | undefined> {
  const path = join(folder, "worker-id");
  const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (text === undefined) return undefined;
  const id = text.trim().toLowerCase();
  if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(id)) throw new Fault("identity_damaged", path);
  return id;
}

/** Locks the folder against other workers, and gives its id, which the first start makes. */
export async function claimIdentity(folder: string, teardown: Teardown): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The lock belongs to the open file, so it outlives `flock` and ends with this process, however that ends.
  const { fd } = teardown.closing(await open(join(folder, "worker.lock"), "a", 0o600));
  const { exitCode, message } = await execa("flock", ["--nonblock", "--conflict-exit-code", `${lockHeld}`, "0"], {
    // execa's types know only the standard descriptors.
    stdin: fd as 0,
    reject: false,
  });
  if (exitCode === lockHeld) throw new Fault("data_folder_in_use", folder);
  if (exitCode !== 0) throw new Error(message);
  return (await readIdentity(folder)) ?? createIdentity(folder);
}

async function createIdentity(folder: string): Promise<string> {
  const [id, draft] = [randomUUID(), join(folder, ".worker-id.partial")];
  await writeFile(draft, `${id}\n`, { mode: 0o600, flush: true });
  await rename(draft, join(folder, "worker-id"));
  return id;
}
