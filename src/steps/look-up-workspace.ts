import type { Workspace } from "../computers/computer.ts";
import { readAttemptId } from "../core/attempt-id.ts";
import { probeOf } from "../core/inquiry/inquiry.ts";
import type { Found } from "../core/kept.ts";
import { publishIsDue, targetChecked } from "../core/landing.ts";
import { readRescue } from "./rescue.ts";
import type { Services } from "./services.ts";

/** Adds what the receipts and the artifacts know of it. */
export async function lookUpWorkspace(
  { ledger, artifacts }: Pick<Services, "ledger" | "artifacts">,
  workspace: Workspace,
): Promise<Workspace & Found> {
  const { name } = workspace;
  const checked = targetChecked(name);
  if (checked) {
    // Checks run only while a publish is due. If they died, the next ones replace their computer.
    const target = await ledger.read(checked);
    return { ...workspace, checking: Boolean(target && publishIsDue(target)) };
  }
  const owner = readAttemptId(name);
  if (!owner) return workspace;
  const target = await ledger.read(owner.target);
  const attempt = target?.attempts[name];
  const probe = Boolean(target && attempt && probeOf(target, attempt));
  const rescue = attempt && !attempt.ending ? undefined : await readRescue(artifacts, name);
  return { ...workspace, repositoryId: owner.repositoryId, attempt, probe, rescue };
}
