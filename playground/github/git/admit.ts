import type { Context } from "hono";
import { authenticate } from "../access/authenticate.ts";
import { accountOf, type Caller, canSee, requirePermission, requireWriter } from "../access/caller.ts";
import type { Env } from "../hub.ts";
import type { Repository } from "../state/records.ts";
import { Refusal } from "../state/refusal.ts";

/** Who is calling git or LFS, and on which repository. It refuses a caller who may not. */
export async function admitToGit(
  c: Context<Env>,
  writing: boolean,
): Promise<{ caller: Caller; repository: Repository }> {
  const { hub } = c.var;
  const caller = await authenticate(hub, c.req.header("authorization"));
  const repository = hub.store.repository(`${c.req.param("owner")}/${c.req.param("repo")?.replace(/\.git$/, "")}`);
  if (!repository || !canSee(caller, repository)) {
    throw caller.kind === "anonymous" ? new Refusal(401, "Unauthorized") : new Refusal(404, "Repository not found.");
  }
  requirePermission(caller, repository, "contents", writing ? "write" : "read");
  if (writing) requireWriter(accountOf(caller), repository);
  return { caller, repository };
}
