import { grants } from "../access/caller.ts";
import type { Act, App } from "../hub.ts";
import { accountShape, repositoryShape } from "../shapes/accounts.ts";
import { issueShape } from "../shapes/issues.ts";
import { pullShape } from "../shapes/pulls.ts";
import { nodeId } from "../state/node-id.ts";
import { type Issue, isPullRequest, type Repository } from "../state/records.ts";

/** Tells the App, if it is installed there and subscribes to the event. */
export function announce({ hub, actor }: Act, repository: Repository, event: string, details: object): void {
  if (!repository.installed || !subscribes(hub.app, event)) return;
  hub.deliveries.send(event, {
    ...details,
    repository: repositoryShape(hub, repository),
    organization: accountShape(hub, repository.owner),
    installation: { id: hub.installation.id, node_id: nodeId("IN", hub.installation.id) },
    sender: accountShape(hub, actor),
  });
}

/** The same act is an `issues` event on an issue and a `pull_request` event on a pull request. */
export function announceIssue(act: Act, issue: Issue, action: string, details: object = {}): void {
  const [event, subject] = isPullRequest(issue)
    ? ["pull_request", { number: issue.number, pull_request: pullShape(act.hub, issue) }]
    : ["issues", { issue: issueShape(act.hub, issue) }];
  announce(act, issue.repository, event, { action, ...subject, ...details });
}

function subscribes(app: App, event: string): boolean {
  return app.events.includes(event) || (event === "check_run" && grants(app.permissions, "checks", "write"));
}
