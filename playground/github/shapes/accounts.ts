import type { Hub } from "../hub.ts";
import { accountNodeId, nodeId, repositoryNodeId } from "../state/node-id.ts";
import { type Account, fullName, type Repository } from "../state/records.ts";
import type { Shape } from "./shape.ts";

export function webUrl(hub: Hub, repository: Repository): string {
  return `${hub.web}/${fullName(repository)}`;
}

export function apiUrl(hub: Hub, repository: Repository): string {
  return `${hub.api}/repos/${fullName(repository)}`;
}

export function accountShape(hub: Hub, account: Account): Omit<Shape<"simple-user">, "name"> & { id: number } {
  const { id, login, type } = account;
  return { id, node_id: accountNodeId(account), login, type, url: `${hub.api}/users/${encodeURIComponent(login)}` };
}

export function repositoryShape(hub: Hub, repository: Repository): Shape<"repository"> {
  return {
    id: repository.id,
    node_id: repositoryNodeId(repository),
    name: repository.name,
    full_name: fullName(repository),
    owner: accountShape(hub, repository.owner),
    private: repository.private,
    visibility: repository.private ? "private" : "public",
    archived: repository.archived,
    fork: false,
    has_issues: true,
    allow_rebase_merge: false,
    default_branch: repository.defaultBranch,
    url: apiUrl(hub, repository),
    html_url: webUrl(hub, repository),
    clone_url: `${webUrl(hub, repository)}.git`,
  };
}

export function appShape(hub: Hub): NonNullable<Shape<"integration">> {
  const { id, slug, permissions, events } = hub.app;
  return {
    id,
    node_id: nodeId("A", id),
    slug,
    name: slug,
    owner: accountShape(hub, hub.installation.account),
    html_url: `${hub.web}/apps/${slug}`,
    permissions,
    events: [...events],
    installations_count: 1,
  };
}

export function installationShape(hub: Hub): Shape<"installation"> {
  const { id, account, createdAt } = hub.installation;
  return {
    id,
    account: accountShape(hub, account),
    app_id: hub.app.id,
    app_slug: hub.app.slug,
    target_id: account.id,
    target_type: account.type,
    repository_selection: "selected",
    permissions: hub.app.permissions,
    events: [...hub.app.events],
    created_at: createdAt,
    updated_at: createdAt,
    suspended_at: null,
  };
}
