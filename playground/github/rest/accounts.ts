import { Hono } from "hono";
import { accountOf, notAccessible, roleOf } from "../access/caller.ts";
import type { Env, Hub } from "../hub.ts";
import { accountShape, repositoryShape } from "../shapes/accounts.ts";
import type { Shape } from "../shapes/shape.ts";
import type { Account } from "../state/records.ts";
import { found } from "../state/refusal.ts";
import { repositoryOf } from "./request.ts";

export const accountRoutes = new Hono<Env>()
  .get("/user", (c) => {
    if (c.var.caller.kind === "installation") throw notAccessible();
    return c.json(profile(c.var.hub, accountOf(c.var.caller)));
  })
  .get("/users/:login", (c) => c.json(profile(c.var.hub, found(c.var.hub.store.account(c.req.param("login"))))))
  .get("/repos/:owner/:repo", (c) => c.json(repositoryShape(c.var.hub, repositoryOf(c, "metadata"))))
  .get("/repos/:owner/:repo/collaborators/:login/permission", (c) => {
    const repository = repositoryOf(c, "metadata");
    const account = found(c.var.hub.store.account(c.req.param("login")));
    const role = roleOf(account, repository);
    const user = accountShape(c.var.hub, account);
    return c.json({ permission: role, role_name: role, user } satisfies Shape<"repository-collaborator-permission">);
  });

function profile(hub: Hub, account: Account): Shape<"simple-user"> {
  return { ...accountShape(hub, account), name: account.name, email: null };
}
